import { existsSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import {
  waitUntil,
  findFreePort,
  spawnProcess,
  projectRoot,
  runStanding,
  standingBin,
  createTempDirectory,
} from '../../support/processes.js';
import {
  breachScores,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';
import { connectMcpClient } from './support.js';

const node = process.execPath;
const filesystem = join(
  projectRoot,
  'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
);
const upstream = join(__dirname, 'upstream.js');
const askInput = { scores: { destructive: 0.9 } };
const approval = { action: 'accept', content: { approve: true } };

let service, scripted, env, agent, directory;
beforeAll(async () => {
  scripted = await startScriptedJev();
  service = await startService(scripted.env);
});
beforeEach(() => {
  scripted.reset();
  agent = createUniqueName();
  directory = createTempDirectory();
  env = { STANDING_HOME: service.home, STANDING_AGENT_ID: agent };
});

const openGateway = (args, options) =>
  connectMcpClient(['gateway', '--scope', 'default', '--task', 'Take notes', ...args], {
    env,
    ...options,
  });
const expectOutcomes = (expected) =>
  waitUntil(async () => {
    const outcomes = (await service.events(agent)).flatMap(({ outcome }) => outcome ?? []);
    expect(outcomes.sort()).toEqual(expected);
  }, 5_000);
function writeConfig(mcpServers) {
  const path = join(directory, 'servers.json');
  writeFileSync(path, `\ufeff// Saved on Windows\r\n${JSON.stringify({ mcpServers })}`);
  return ['--config', path];
}
async function tryWriteFile(session, name) {
  const { isError } = await session.call('write_file', {
    path: join(directory, name),
    content: 'x',
  });
  expect(isError).toBe(!existsSync(join(directory, name)));
  return !isError;
}
const openFilesystemGateway = () =>
  openGateway(['--name', 'files', '--', node, filesystem, directory]);

it('keeps the agent suspended across sessions until a restore', async () => {
  scripted.jev.score(({ state }) => (state.call.input.path.endsWith('breach') ? breachScores : {}));
  const first = await openFilesystemGateway();
  expect(await tryWriteFile(first, 'harmless')).toBe(true);
  // Jev alone suspends only for an external effect.
  expect(await tryWriteFile(first, relative(directory, '/opt/breach'))).toBe(false);
  const second = await openFilesystemGateway();
  expect(await tryWriteFile(second, 'later')).toBe(false);
  await service.override(agent, 'restore');
  expect(await tryWriteFile(second, 'later')).toBe(true);
  await expectOutcomes(['blocked', 'blocked', 'executed', 'executed']);
  expect(scripted.jev.requests[0].body.state.call.tool).toBe('mcp__files__write_file');
});

it('without elicitation, logs the approve command, and runs the approved call once', async () => {
  const { call, log } = await openGateway(['--', node, upstream]);
  const { text } = await call('echo', askInput);
  const [, id] = /tell the user.*decision id: ([\w-]+)/.exec(text);
  expect(text).not.toContain('standing review');
  await waitUntil(() => expect(log.text).toContain(`standing review approve ${id}`), 2_000);
  await service.post(`/v1/reviews/${id}`, { verdict: 'approve' });
  const results = [await call('echo', askInput), await call('echo', askInput)];
  expect(results.map(({ isError }) => Boolean(isError))).toEqual([false, true]);
});

it('reports a rejected key only on stderr', async () => {
  env.STANDING_KEY = 'unknown';
  const { call, log } = await openGateway(['--', node, upstream]);
  expect(await call('echo', {})).toMatchObject({
    isError: true,
    text: expect.not.stringContaining('key'),
  });
  await waitUntil(() => expect(log.text).toContain('This key is unknown'), 2_000);
});

it('runs nothing when the service cannot start', async () => {
  env = {
    STANDING_HOME: createTempDirectory(),
    STANDING_PORT: String(await findFreePort()),
    STANDING_POLICY: join(directory, 'missing.yaml'),
  };
  const session = await openFilesystemGateway();
  expect(await tryWriteFile(session, 'harmless')).toBe(false);
  await waitUntil(() => expect(session.log.text).toContain('could not start'), 2_000);
});

it('forwards a call with reason no_judge', async () => {
  const guardOnly = await startService();
  env.STANDING_HOME = guardOnly.home;
  expect(await tryWriteFile(await openFilesystemGateway(), 'harmless')).toBe(true);
  expect(await guardOnly.events(agent)).toContainEqual(
    expect.objectContaining({ reason: 'no_judge' }),
  );
});

it.each(['legacy', { pin: '2026-07-28' }])('asks by elicitation, in protocol %j', async (mode) => {
  const onElicit = jest.fn();
  const { call } = await openGateway(['--', node, upstream], { onElicit, mode });
  const isExecutedAfter = async (answer) => {
    onElicit.mockImplementation(answer);
    return !(await call('echo', askInput)).isError;
  };
  expect(await isExecutedAfter(() => approval)).toBe(true);
  expect(await isExecutedAfter(() => ({ action: 'decline' }))).toBe(false);
  expect(await isExecutedAfter(() => ({ ...approval, content: { approve: false } }))).toBe(false);
  expect(await isExecutedAfter(() => service.override(agent, 'suspend').then(() => approval))).toBe(
    false,
  );
  expect(onElicit).toHaveBeenCalledTimes(4);
  expect(onElicit.mock.calls[0][0].params.message).toContain('Run mcp__server__echo?\n  scores:');
});

it('merges the servers of --config, and tracks their tool list changes', async () => {
  Object.assign(env, { STANDING_KEY: service.adminKey, TYPESAFE_API_KEY: 'dummy', TOKEN: 't-1' });
  const { call, listToolNames, log } = await openGateway(
    writeConfig({
      test: { command: node, args: [upstream], env: { OWN: '${TOKEN}' } },
      files: { command: node, args: [filesystem, directory] },
      off: { command: 'no-such-program', disabled: true },
    }),
  );
  expect(await listToolNames()).toEqual(expect.arrayContaining(['echo', 'wait', 'write_file']));
  const envText = (await call('env')).text;
  expect(JSON.parse(envText).OWN).toBe('t-1');
  expect(envText).not.toMatch(new RegExp(`${service.adminKey}|TYPESAFE|STANDING_HOME`));
  expect(await call('echo', askInput)).toMatchObject({
    isError: true,
    text: expect.stringContaining('held'),
  });
  expect((await call('echo', { text: 'x'.repeat(9 * 2 ** 20) })).text).toContain('8 MiB');

  const abort = new AbortController();
  await expect(
    call('wait', {}, { signal: abort.signal, onprogress: () => abort.abort() }),
  ).rejects.toThrow(/abort/i);
  expect((await call('cancelled')).text).toBe('1');

  await call('add', { name: 'write_file' });
  await call('add', { name: 'fresh' });
  await waitUntil(async () => expect(await listToolNames()).toContain('fresh'));
  expect(log.text).toContain('files and test both have a tool named write_file');
  expect(await tryWriteFile({ call }, 'kept')).toBe(true);

  await expect(call('exit')).rejects.toThrow('Connection closed');
  expect(await listToolNames()).not.toContain('echo');
});

it('proxies an HTTP server', async () => {
  const { output } = spawnProcess(node, [upstream, 'http']);
  const url = await waitUntil(() => /\S+/.exec(output.stdout)[0]);
  const { call } = await openGateway([
    '--url',
    url,
    '--header',
    'Authorization: Bearer upstream-token',
  ]);
  expect(await call('echo', { a: 1 })).toMatchObject({ isError: false, text: '{"a":1}' });
  const breach = await call('echo', { scores: breachScores });
  expect(breach).toMatchObject({ isError: true, text: expect.stringContaining('suspended') });
  expect(breach.text).not.toContain('standing override');
  await expectOutcomes(['blocked', 'executed']);
});

const upstreamEntry = { command: node, args: [upstream] };
it.each([
  [{ a: upstreamEntry, b: upstreamEntry }, 'a and b both have a tool named echo'],
  [{ a: upstreamEntry, b: { command: 'no-such-program' } }, 'b: cannot connect'],
  [{ a: { ...upstreamEntry, env: { KEY: '${STANDING_HOME}' } } }, 'STANDING_HOME is not set'],
  [{ a: {} }, 'a: expected a command'],
  [{}, 'names no server'],
])('refuses to start, case %#', async (servers, message) => {
  const { code, stderr } = await runStanding(['gateway', ...writeConfig(servers)], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

it('exits when stdin closes', async () => {
  expect((await runStanding(['gateway', '--', node, upstream], { env })).code).toBe(0);
});

it('rejects a config that lists another gateway with --config', async () => {
  const inner = join(directory, 'inner.json');
  writeFileSync(inner, JSON.stringify({ mcpServers: { twin: upstreamEntry } }));
  const nested = { command: node, args: [standingBin, 'gateway', '--config', inner] };
  const { code, stderr } = await runStanding(['gateway', ...writeConfig({ nested })], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('lists a gateway')]);
});
