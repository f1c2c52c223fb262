import { readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { getSocketPath } from '#config';
import { connectToSocket } from '#config/socket';
import { startImpostor } from '../../../support/impostor.js';
import {
  createTempDirectory,
  hookScript,
  projectRoot,
  registerCleanup,
  runStanding,
  spawnProcess,
  standingBin,
  waitUntil,
} from '../../../support/processes.js';
import {
  blockAnswers,
  createUniqueName,
  startScriptedJev,
  startService,
} from '../../../support/service.js';
import { createSession, dialects } from './support.js';

const breach = 'rm -rf ~';
const installedCommand = [hookScript, process.execPath, standingBin];
/** The fallback is `false`, so exit code 0 proves that the service responded. */
const curlOnlyCommand = [hookScript, 'false'];

// Longer than the socket path limit, and not ASCII.
const userHome = join(realpathSync(createTempDirectory()), `é it's ${'long'.repeat(30)}`);
const home = join(userHome, '.standing');
const env = { HOME: userHome };

let service, jev;
beforeAll(async () => {
  const scripted = await startScriptedJev();
  jev = scripted.jev;
  service = await startService({ ...scripted.env, ...env, STANDING_HOME: home });
});

/** Saves a profile with a new agent key, as `standing connect` does. */
async function connectSession(client, command = curlOnlyCommand) {
  const session = createSession(client, { ...env, STANDING_AGENT_ID: '' }, command);
  const { key, id: keyId } = await service.withKey({ role: 'agent', agent_id: session.agent });
  const profile = JSON.stringify({ agent_id: session.agent, key });
  writeFileSync(join(home, `client-${client}.json`), profile, { mode: 0o600 });
  return { ...session, keyId };
}

const listEvents = async ({ agent }) =>
  (await service.events(agent)).filter(({ type }) => /instruction|decision|outcome/.test(type));

test('only the owner can open the socket', () => {
  const socketPath = getSocketPath(home);
  const modes = [dirname(socketPath), socketPath].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});

test.each(Object.keys(dialects))('the service answers %s without the Node hook', async (client) => {
  const session = await connectSession(client);
  await session.sendEvent('prompt', { prompt: 'Fix the login test' });
  expect(await session.call('npm test', { id: 'c1' })).toMatchObject({
    code: 0,
    stdout: client === 'cursor' ? '{"permission":"allow"}' : '',
    stderr: '',
  });
  await session.reportResult('npm test', { id: 'c1' });
  // The reused call id must not be an error.
  const denied = await session.call(breach, { id: 'c1' });
  expect(denied).toMatchObject({ code: 0, verdict: 'deny' });
  expect(denied.agentMessage).not.toContain('override');
  expect(denied.userMessage).toContain(`restore ${session.agent} --scope 'repo:~/shop'`);
  expect(await listEvents(session)).toMatchObject([
    { author: 'user', text: { task: 'Fix the login test' } },
    { verdict: 'allow' },
    { outcome: 'executed' },
    { verdict: 'deny' },
  ]);
});

test('the script ignores ~/.curlrc, proxy variables and a curl on the PATH', async () => {
  const proxy = await startImpostor();
  const proxyUrl = `http://127.0.0.1:${proxy.port}`;
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'curl'), '#!/bin/sh\n', { mode: 0o755 });
  writeFileSync(join(userHome, '.curlrc'), `output = /dev/null\nproxy = ${proxyUrl}\n`);
  const clientEnv = {
    http_proxy: proxyUrl,
    ALL_PROXY: proxyUrl,
    PATH: `${directory}:${process.env.PATH}`,
  };
  const session = await connectSession('claude');
  expect((await session.call(breach, { env: clientEnv })).verdict).toBe('deny');
  expect(proxy.requests).toEqual([]);
});

describe('the script runs the Node hook', () => {
  test('if curl is missing', async () => {
    const script = join(createTempDirectory(), 'standing-hook.sh');
    const source = readFileSync(hookScript, 'utf8');
    expect(source).toContain('-p curl');
    writeFileSync(script, source.replace('-p curl', '-p missing-curl'), { mode: 0o755 });
    const session = await connectSession('claude', [script, process.execPath, standingBin]);
    expect(await session.call(breach)).toMatchObject({
      stderr: '',
      agentMessage: expect.stringContaining('now suspended'),
    });
  });

  test.each([
    ['STANDING_URL', { env: { STANDING_URL: 'not a URL' } }],
    ['STANDING_KEY', { env: { STANDING_KEY: 'other' } }],
    ['STANDING_AGENT_ID', { env: { STANDING_AGENT_ID: 'other' } }],
    ['COPILOT_CLI', { env: { COPILOT_CLI: '1' } }],
    ['another HOME', { env: { HOME: dirname(userHome), STANDING_HOME: home } }],
    ['no cwd', { cwd: undefined }],
  ])('for a client with %s', async (_, fields) => {
    const session = await connectSession('claude');
    expect((await session.call('ls', fields)).code).toBe(1);
  });

  test("if the home's .env sets STANDING_URL", async () => {
    const session = await connectSession('claude');
    writeFileSync(join(home, '.env'), 'STANDING_URL=http://127.0.0.1:1');
    const { code } = await session.call('ls');
    rmSync(join(home, '.env'));
    expect(code).toBe(1);
  });

  test('with the whole payload, if that is over the body limit', async () => {
    const session = await connectSession('claude', installedCommand);
    await session.call('ls', { id: 'c1' });
    const extra = { tool_response: 'x'.repeat(9 * 2 ** 20) };
    expect(await session.reportResult('ls', { id: 'c1', extra })).toMatchObject({ stdout: '' });
    expect((await listEvents(session)).at(-1)).toMatchObject({ outcome: 'executed' });
  });

  test('and blocks, if the key is revoked', async () => {
    const session = await connectSession('gemini', installedCommand);
    await service.send('DELETE', `/v1/keys/${session.keyId}`, {});
    expect(await session.call('ls')).toMatchObject({
      verdict: 'deny',
      userMessage: expect.stringContaining('revoked'),
    });
  });
});

test('the route without a key is refused on the port, and other routes need a key on the socket', async () => {
  expect(await service.post('/v1/hooks/local/claude', { cwd: userHome })).toMatchObject({
    status: 403,
    body: { detail: expect.stringContaining('Unix socket') },
  });
  const createConnection = () => connectToSocket(getSocketPath(home));
  const [response] = await once(
    request({ path: '/v1/status', createConnection }).end(),
    'response',
  );
  expect(response.resume().statusCode).toBe(401);
});

test('SIGTERM lets a call on the socket complete', async () => {
  const session = await connectSession('claude');
  const command = `./${createUniqueName('deploy')}`;
  const isHeld = ({ state }) => state.call.input.command === command;
  const releaseAnswer = blockAnswers(jev, isHeld);
  const pendingCall = session.call(command);
  await waitUntil(() => expect(jev.requests.some(({ body }) => isHeld(body))).toBe(true));
  const stopped = service.stop();
  await waitUntil(async () => expect((await session.sendEvent('start')).code).toBe(1));
  releaseAnswer();
  expect(await pendingCall).toMatchObject({ code: 0, stdout: '' });
  expect((await stopped).code).toBe(0);
});

describe('with the service stopped and a stale socket', () => {
  beforeAll(() => service.stop());
  registerCleanup(() => runStanding(['stop'], { env }));

  test('another server on the port receives no request and is not obeyed', async () => {
    const impostor = await startImpostor(new URL(service.url).port);
    writeFileSync(join(home, '.env'), `STANDING_PORT=${impostor.port}`, { mode: 0o600 });
    const session = createSession('claude', { ...env, STANDING_AGENT_ID: '' }, installedCommand);
    await session.sendEvent('prompt', { prompt: 'Never push', session: 'queued' });
    expect(await session.call(breach)).toMatchObject({
      verdict: 'deny',
      userMessage: expect.stringContaining(`Port ${impostor.port} is in use`),
    });
    for (const command of ['status', 'doctor']) {
      const { code, stdout, stderr } = await runStanding([command], { env });
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(getSocketPath(home))]);
    }
    const input = "import { StandingClient } from 'standing'; await new StandingClient().status();";
    const options = { env, input, cwd: projectRoot };
    const { stderr } = await spawnProcess(process.execPath, ['--input-type=module'], options).ended;
    expect(stderr).toContain(`Standing does not answer at ${getSocketPath(home)}`);
    expect(impostor.requests).toEqual([]);
    await impostor.close();
  });

  test('the installed command starts the service, which records the queued prompt', async () => {
    const createClaudeSession = (command) =>
      createSession('claude', { ...env, STANDING_AGENT_ID: '' }, command);
    expect(await createClaudeSession(installedCommand).call('ls')).toMatchObject({ stdout: '' });
    const queuedCall = createClaudeSession(curlOnlyCommand).call('ls', { session: 'queued' });
    expect(await queuedCall).toMatchObject({ code: 0, stdout: '' });
    const { agent_id } = JSON.parse(readFileSync(join(home, 'client-claude.json'), 'utf8'));
    expect(await listEvents({ agent: agent_id })).toContainEqual(
      expect.objectContaining({ author: 'user', text: { task: 'Never push' } }),
    );
  });

  test('start reports a running service whose socket is missing', async () => {
    rmSync(getSocketPath(home));
    expect((await runStanding(['start'], { env })).stderr).toMatch(
      /without its socket.*standing stop/,
    );
  });
});
