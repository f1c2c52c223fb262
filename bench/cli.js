// Times each command as a whole process, on a session of 4 real calls and on one of 400.
// A transcript holds the same calls, or all the real ones. Usage: node bench/cli.js DATA_DIRECTORY
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { computeQuantile } from './support/data.js';
import { loadRealCalls } from './support/load.js';
import { sendRequest, standingBin, startService } from './support/service.js';

const rounds = 5;
const calls = loadRealCalls(1);
const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));

async function measureMedianMs(args, env, input = '') {
  const times = [];
  for (let round = 0; round < rounds; round += 1) {
    const startMs = performance.now();
    const child = spawn(process.execPath, [standingBin, ...args], {
      env: { PATH: process.env.PATH, HOME: home, ...env },
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    child.stdin.end(input);
    const [code] = await once(child, 'close');
    if (code !== 0) throw new Error(`standing ${args.join(' ')} exited with code ${code}`);
    times.push(performance.now() - startMs);
  }
  return Math.round(computeQuantile(times, 0.5));
}

function writeTranscript(sampleCalls) {
  const lines = sampleCalls.flatMap(({ tool, input, cwd }, index) => {
    const buildEntry = (type, block) => ({
      type,
      sessionId: 's',
      uuid: `${type}-${index}`,
      timestamp: new Date(index * 1_000).toISOString(),
      cwd,
      message: { role: type, content: [block] },
    });
    return [
      buildEntry('assistant', { type: 'tool_use', id: `t${index}`, name: tool, input }),
      buildEntry('user', {
        type: 'tool_result',
        tool_use_id: `t${index}`,
        content: 'output\n'.repeat(300),
      }),
    ];
  });
  const file = join(home, `${sampleCalls.length}.jsonl`);
  writeFileSync(file, lines.map((line) => JSON.stringify(line)).join('\n'));
  return file;
}

async function measureOffline(sampleCalls) {
  const commands = sampleCalls.filter(({ tool }) => tool === 'Bash').map(({ input }) => input);
  const lines = commands.map(({ command }) => JSON.stringify({ command })).join('\n');
  return {
    'guard --batch': await measureMedianMs(['guard', '--batch'], {}, lines),
    replay: await measureMedianMs(['replay', writeTranscript(sampleCalls)]),
  };
}

async function measureOnline(sampleCalls) {
  const service = await startService();
  try {
    let last;
    const startMs = performance.now();
    for (const call of sampleCalls)
      last = await sendRequest(service, '/v1/decide', {
        ...call,
        agent_id: 'coder',
        session_id: 's',
      });
    const times = { 'the calls, over HTTP': Math.round(performance.now() - startMs) };
    const env = { STANDING_HOME: service.home, STANDING_KEY: service.key };
    const commands = {
      '--version': [],
      'guard ls': [],
      status: [],
      'agents coder': [],
      explain: [last.body.decision_id],
      'review list': [],
      'audit events': [],
      'audit verify': [],
      'audit export': [],
      'backtest r2r': [],
      'override restore coder': ['--scope', 'default', '--reason', 'Checked'],
    };
    for (const [name, rest] of Object.entries(commands))
      times[name] = await measureMedianMs([...name.split(' '), ...rest], env);
    return times;
  } finally {
    await service.stop();
  }
}

try {
  const table = {};
  for (const count of [4, 400, calls.length]) {
    const sampleCalls = calls.slice(0, count);
    const times = {
      ...(count < calls.length && (await measureOnline(sampleCalls))),
      ...(await measureOffline(sampleCalls)),
    };
    for (const [name, ms] of Object.entries(times)) (table[name] ??= {})[`${count} calls`] = ms;
  }
  console.table(table);
  const megabytes = statSync(join(home, `${calls.length}.jsonl`)).size / 1e6;
  console.log(`Medians in ms. The longest transcript has ${Math.round(megabytes)} MB.`);
} finally {
  rmSync(home, { recursive: true });
}
