// The official Cerbos and OPA builds on loopback, each with one rule and decision logging.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const cache = join(homedir(), '.cache', 'standing-bench');
const forbidden = String.raw`rm\s+-rf|push\s+--force`;

function ensureInstalled(path, program, args) {
  if (!existsSync(path)) execFileSync(program, args, { stdio: ['ignore', 2, 2] });
  return path;
}

async function findFreePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function startServer(program, args, { port, health, log }) {
  const output = openSync(log, 'w');
  const child = spawn(program, args, { stdio: ['ignore', output, output] });
  const ended = once(child, 'exit');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url + health).catch(() => {}))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} did not start: see ${log}`);
    await sleep(100);
  }
  return { url, pid: child.pid, stop: () => (child.kill(), ended) };
}

export async function startCerbos(directory) {
  const name = `cerbos-${process.platform}-${process.arch}`;
  const install = ['install', '--prefix', cache, '--no-save', `@cerbos/${name}@0.51`];
  const program = ensureInstalled(
    join(cache, 'node_modules', '@cerbos', name, name),
    'npm',
    install,
  );
  const [port, policies] = [await findFreePort(), join(directory, 'policies')];
  const expr = `P.attr.trust == "active" && !R.attr.command.matches(r"${forbidden}")`;
  const rule = {
    actions: ['call'],
    effect: 'EFFECT_ALLOW',
    roles: ['agent'],
    condition: { match: { expr } },
  };
  const resourcePolicy = { version: 'default', resource: 'tool', rules: [rule] };
  mkdirSync(policies);
  writeFileSync(
    join(policies, 'tool.json'),
    JSON.stringify({ apiVersion: 'api.cerbos.dev/v1', resourcePolicy }),
  );
  const config = {
    server: {
      httpListenAddr: `127.0.0.1:${port}`,
      grpcListenAddr: `127.0.0.1:${await findFreePort()}`,
    },
    storage: { driver: 'disk', disk: { directory: policies } },
    audit: {
      enabled: true,
      backend: 'file',
      file: { path: join(directory, 'cerbos-audit.log') },
    },
    telemetry: { disabled: true },
  };
  writeFileSync(join(directory, 'cerbos.yaml'), JSON.stringify(config));
  const args = ['server', '--config', join(directory, 'cerbos.yaml')];
  return {
    ...(await startServer(program, args, {
      port,
      health: '/_cerbos/health',
      log: join(directory, 'cerbos.log'),
    })),
    path: '/api/check/resources',
    bodyOf: ({ agent_id, tool, input, cwd }) => ({
      principal: { id: agent_id, roles: ['agent'], attr: { trust: 'active' } },
      resources: [
        {
          actions: ['call'],
          resource: { kind: 'tool', id: tool, attr: { command: '', ...input, cwd } },
        },
      ],
    }),
    allows: ({ results }) => results[0].actions.call === 'EFFECT_ALLOW',
  };
}

export async function startOpa(directory) {
  const install = ['create', '-qy', '-p', join(cache, 'opa'), '-c', 'conda-forge', 'opa=1.17'];
  const program =
    process.env.OPA ?? ensureInstalled(join(cache, 'opa', 'bin', 'opa'), 'micromamba', install);
  const [port, policy] = [await findFreePort(), join(directory, 'tool.rego')];
  writeFileSync(
    policy,
    `package tool\ndefault allow := false\nallow if {\n  input.trust == "active"\n  not regex.match(\`${forbidden}\`, input.command)\n}\n`,
  );
  const args = ['run', '-s', '--skip-version-check', '--set', 'decision_logs.console=true'];
  const serverOptions = { port, health: '/health', log: join(directory, 'opa.log') };
  return {
    ...(await startServer(
      program,
      [...args, '--addr', `127.0.0.1:${port}`, policy],
      serverOptions,
    )),
    path: '/v1/data/tool/allow',
    bodyOf: ({ agent_id, tool, input, cwd }) => ({
      input: { agent_id, trust: 'active', tool, command: '', ...input, cwd },
    }),
    allows: ({ result }) => result === true,
  };
}
