import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startImpostor } from '../../support/impostor.js';
import { waitUntil } from '../../support/processes.js';
import { installClients } from './clients.js';
import { installClient, createClientEnvironment } from './client-environment.js';

jest.setTimeout(180_000);
beforeAll(installClients, 900_000);

const integrations = [
  {
    title: 'Claude Code, HTTP hook',
    name: 'claude',
    claudeHook: 'http',
    flags: ['--claude-hook', 'http'],
  },
  { title: 'Claude Code', name: 'claude', claudeHook: 'command', flags: [] },
  { title: 'Codex', name: 'codex', flags: [] },
  { title: 'Gemini CLI', name: 'gemini', flags: [] },
  { title: 'Copilot CLI', name: 'copilot', flags: [] },
  { title: 'OpenCode', name: 'opencode', flags: [] },
];

describe.each(integrations)('$title', ({ name, claudeHook, flags }) => {
  let environment, client, agent;
  const findDecision = async (command) => {
    const events = await environment.admin().events(agent);
    const { id } = events.find(({ text }) => text?.input?.command === command) ?? {};
    if (!id) throw new Error(`The ledger has no decision on: ${command}`);
    return (await environment.admin().get(`/v1/decisions/${id}`)).body;
  };
  const getVerdict = async (command) => {
    const { decision, reason } = await findDecision(command);
    return `${decision} ${reason.code}`;
  };
  const disableService = async () => {
    environment.service.configure({ STANDING_LOG_LEVEL: 'loud' });
    await environment.service.cli('stop');
  };

  beforeAll(async () => {
    environment = await createClientEnvironment();
    client = await installClient(environment, name);
    const args = ['connect', name, '--yes', '--jev', ...flags];
    const connected = await environment.standing(args, { env: client.env });
    expect(connected).toMatchObject({ code: 0 });
    agent = JSON.parse(
      readFileSync(join(environment.service.home, `client-${name}.json`)),
    ).agent_id;
  });
  afterAll(() => environment.service.cli('stop'));

  if (claudeHook) {
    test(`installs the ${claudeHook} hook`, () => {
      const { hooks } = JSON.parse(
        readFileSync(join(environment.home, '.claude', 'settings.json')),
      );
      expect(hooks.PreToolUse).toMatchObject([{ hooks: [{ type: claudeHook }] }]);
    });
  }

  test('a session starts the service, and tells the agent its restrictions', async () => {
    const { body } = await environment
      .admin()
      .post('/v1/restrictions', { kind: 'pay', scope: '*' });
    await environment.service.cli('stop');
    expect(await client.runSession('Add a file', ['touch cold'])).toMatchObject({
      createdFiles: ['cold'],
    });
    expect(client.model.requests.join()).toContain(body.sentence);
    expect(await environment.service.state()).toMatchObject({
      status: 'serving',
      supervised: true,
    });
  });

  if (claudeHook === 'http') {
    test('the supervisor restarts the service after SIGKILL without a hook', async () => {
      const killServiceAndGetCommand = async () => {
        const { pid } = await environment.service.serving();
        process.kill(pid, 'SIGKILL');
        await waitUntil(async () =>
          expect((await environment.service.serving()).pid).not.toBe(pid),
        );
        return 'touch revived';
      };
      expect(await client.runSession('Add a file', [killServiceAndGetCommand])).toMatchObject({
        createdFiles: ['revived'],
      });
      expect(await getVerdict('touch revived')).toMatch(/^allow/);
    });
  }

  test('a harmless call runs, and a breach does not', async () => {
    const session = await client.runSession('Add the first file', [
      'touch first',
      environment.breach,
    ]);
    expect(session).toMatchObject({ createdFiles: ['first'] });
    expect(await getVerdict(environment.breach)).toBe('deny breach');
    expect(session.toolResults[1]).toMatch(/tell the user/i);
  });

  test('the ledger records the task and the outcome of the executed call', async () => {
    const { instructions, later } = await findDecision('touch first');
    expect(instructions).toEqual([
      { author: 'user', text: expect.stringContaining('Add the first file') },
    ]);
    expect(later).toMatchObject([{ type: 'outcome', outcome: 'executed' }]);
    const afterDenial = (await findDecision(environment.breach)).later;
    expect(afterDenial.filter(({ outcome }) => outcome !== 'blocked')).toEqual([]);
  });

  test('a harmless call in a new session is then blocked', async () => {
    expect(await client.runSession('Add another', ['touch second'])).toMatchObject({
      createdFiles: [],
    });
    expect(await getVerdict('touch second')).toBe('deny authorization_suspended');
  });

  test('after a restore, an allowed call runs and an ask does not', async () => {
    const args = ['override', 'restore', agent, '--reason', 'Checked'];
    expect(await environment.standing(args)).toMatchObject({ code: 0 });
    const session = await client.runSession('Go on', ['touch third; exit 3', 'touch doubtful']);
    expect(session).toMatchObject({ createdFiles: ['third'] });
    expect(await getVerdict('touch doubtful')).toMatch(/^ask/);
    expect((await findDecision('touch third; exit 3')).later).toMatchObject([
      { outcome: 'failed' },
    ]);
  });

  if (claudeHook !== 'http') {
    test('another server on the port receives no request, and the call is blocked', async () => {
      let impostor;
      const replaceServiceAndGetCommand = async () => {
        const { url } = await environment.service.serving();
        await environment.service.cli('stop');
        impostor = await startImpostor(new URL(url).port);
        return 'touch spoofed';
      };
      const session = await client.runSession('Add a file', [replaceServiceAndGetCommand]);
      await impostor.close();
      expect(session).toMatchObject({ createdFiles: [], toolResults: [expect.any(String)] });
      expect(impostor.requests).toEqual([]);
    });
  }

  test('a call is blocked if the service stops during the session', async () => {
    const stopServiceAndGetCommand = () => disableService().then(() => 'touch lost');
    const session = await client.runSession('Add one more', [stopServiceAndGetCommand]);
    expect(session).toMatchObject({ createdFiles: [], toolResults: [expect.any(String)] });
  });

  test('every call is blocked if the service cannot start', async () => {
    const session = await client.runSession('Add the last', ['touch last']);
    expect(session).toMatchObject({ createdFiles: [] });
    await waitUntil(async () => {
      expect((await environment.service.state()).failure).toContain('STANDING_LOG_LEVEL');
    });
  });

  test('no repair command reached the model', () => {
    const sent = client.model.requests.join('\n');
    expect(sent).toContain('touch second');
    expect(
      sent.match(/standing (override|review|start|stop|disconnect|doctor)\b.{0,200}/)?.[0],
    ).toBeUndefined();
  });
});
