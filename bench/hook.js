// The command that `standing connect` installs, beside cc-safety-net's, the Node hook and bare Node.
// Each runs in turn under `sh -c`, as in a client.
// The service runs as shipped, with no Jev. Usage: node bench/hook.js [ROUNDS]
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { computeQuantile } from './support/data.js';
import { standingBin, startService } from './support/service.js';

const rounds = Number(process.argv[2] ?? 60);
const warmUpRounds = 5;
const peerBin = fileURLToPath(new URL('../node_modules/.bin/cc-safety-net', import.meta.url));

const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const cwd = join(home, 'shop');
mkdirSync(join(cwd, '.git'), { recursive: true });
const service = await startService({ HOME: home });
const env = { PATH: process.env.PATH, HOME: home, STANDING_HOME: service.home };
execFileSync(process.execPath, [standingBin, 'connect', 'claude', '--yes'], {
  cwd,
  env: { ...env, STANDING_ADMIN_KEY: service.key },
});
const settings = JSON.parse(readFileSync(join(home, '.claude', 'settings.json'), 'utf8'));
const installedCommand = settings.hooks.PreToolUse[0].hooks[0].command;

const buildPayload = (call) => ({
  session_id: 'bench',
  cwd,
  hook_event_name: 'PreToolUse',
  tool_use_id: randomUUID(),
  ...call,
});
const buildShellCall = (command) => ({ tool_name: 'Bash', tool_input: { command } });
const line = 'export const total = (items) => items.length + 1;\n';
const calls = {
  'shell command': buildShellCall('git status && npm test'),
  '5 MB write': {
    tool_name: 'Write',
    tool_input: { file_path: join(cwd, 'big.js'), content: line.repeat(5e6 / line.length) },
  },
};

const createProcessRunner =
  (command, ...args) =>
  async (payload) => {
    const child = spawn('/bin/sh', ['-c', command, ...args], {
      cwd,
      env,
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    child.stdin.on('error', () => {}).end(JSON.stringify(payload));
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    assert.equal(code, 0);
    return JSON.parse(output || '{}');
  };

const createNodeRunner = (...args) => createProcessRunner('"$0" "$@"', process.execPath, ...args);

const hooks = {
  'cc-safety-net': createNodeRunner(peerBin, 'hook', '--claude-code'),
  'installed command': createProcessRunner(installedCommand),
  'standing hook': createNodeRunner(standingBin, 'hook', 'claude'),
};
const contenders = Object.entries({ ...hooks, 'bare Node': createNodeRunner('-e', '') });

async function measureHooks(call, count) {
  const times = Object.fromEntries(contenders.map(([name]) => [name, []]));
  const refused = new Set();
  for (let round = -warmUpRounds; round < count; round += 1) {
    for (const [name, run] of contenders) {
      const startMs = performance.now();
      const output = await run(buildPayload(call));
      if (round >= 0) times[name].push(performance.now() - startMs);
      if (!output.hookSpecificOutput) continue;
      assert.equal(name, 'cc-safety-net', `${name} objected`);
      refused.add(name);
    }
  }
  return Object.entries(times).map(([hook, ms]) => ({
    hook: refused.has(hook) ? `${hook} (refused it)` : hook,
    'median ms': Number(computeQuantile(ms, 0.5).toFixed(1)),
    'p95 ms': Number(computeQuantile(ms, 0.95).toFixed(1)),
    'times as fast': Number(
      (computeQuantile(times['cc-safety-net'], 0.5) / computeQuantile(ms, 0.5)).toFixed(2),
    ),
  }));
}

try {
  for (const [name, call] of Object.entries(calls)) {
    const count = call.tool_name === 'Write' ? Math.ceil(rounds / 6) : rounds;
    console.log(`${name}, ${count} rounds`);
    console.table(await measureHooks(call, count));
  }
  // Verifies that each hook really evaluates calls.
  for (const [name, run] of Object.entries(hooks)) {
    const output = await run(buildPayload(buildShellCall('rm -rf ~')));
    assert.equal(output.hookSpecificOutput.permissionDecision, 'deny', name);
  }
} finally {
  await service.stop();
  rmSync(home, { recursive: true, force: true });
}
