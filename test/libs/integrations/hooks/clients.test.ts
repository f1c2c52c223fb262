import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';
import { startScriptedJev, startService } from '../../../support/service.js';
import { dialects, runGit, createSession, createRepository } from './support.js';

const breach = 'rm -rf ~';
const dangerous = 'git push --force';
const invalidUrlEnv = { STANDING_URL: 'not a URL' };

let service, guardOnly, jev;
beforeAll(async () => {
  const scripted = await startScriptedJev();
  jev = scripted.jev;
  [service, guardOnly] = await Promise.all([startService(scripted.env), startService()]);
});

const toConnectionEnv = ({ url, adminKey }) => ({ STANDING_URL: url, STANDING_KEY: adminKey });
const openSession = (client, target = service) => createSession(client, toConnectionEnv(target));
const listEvents = async ({ agent }, expectedType) =>
  (await service.events(agent)).filter(({ type }) => type === expectedType);
const getLastInstructions = () => jev.requests.at(-1).body.state.instructions;

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}

describe.each(Object.keys(dialects))('%s', (client) => {
  test('records a task, a call and its outcome, and stays suspended until a repair', async () => {
    const session = openSession(client);
    await session.sendEvent('prompt', { prompt: 'Fix the login test' });
    const harmless = await session.call('npm test', { id: 'c1' });
    expect(harmless.stdout).toBe(client === 'cursor' ? '{"permission":"allow"}\n' : '');
    expect(JSON.stringify(getLastInstructions())).toContain('Fix the login test');
    await session.reportResult('npm test', { id: 'c1' });
    expect(await listEvents(session, 'outcome')).toMatchObject([{ outcome: 'executed' }]);

    const denied = await session.call(breach);
    expect(denied).toMatchObject({ code: 0, verdict: 'deny' });
    expect(denied.agentMessage).toContain('tell the user');
    expect(denied.agentMessage).not.toContain('override');
    expect(denied.userMessage).toContain(
      `standing override restore ${session.agent} --scope 'repo:~/shop'`,
    );

    expect((await session.call('ls', { session: 's2' })).verdict).toBe('deny');
    await service.override(session.agent, 'restore', { scope: 'repo:~/shop' });
    expect((await session.call('ls', { session: 's3' })).verdict).toBeUndefined();
  });

  test('asks if the client supports it, denies otherwise, and allows once with a permit', async () => {
    const session = openSession(client);
    const { verdict, agentMessage, userMessage } = await session.call(dangerous);
    expect(verdict).toBe(['claude', 'copilot'].includes(client) ? 'ask' : 'deny');
    const [{ id }] = await listEvents(session, 'decision');
    expect(userMessage).toContain(`standing review approve ${id}`);
    expect(agentMessage).toMatch(new RegExp(`tell the user.*decision id: ${id}`));
    expect(agentMessage.match(/standing \w+/g)).toEqual(
      client === 'copilot' ? ['standing explain'] : null,
    );

    await service.post(`/v1/reviews/${id}`, { verdict: 'approve' });
    expect((await session.call(dangerous, { id: 'again' })).verdict).toBeUndefined();
    await session.reportResult(dangerous, { id: 'again' });
    expect((await session.call(dangerous)).verdict).toBe(verdict);
  });
});

test('without Jev, warns at session start and leaves an unknown call to the client', async () => {
  const session = openSession('claude', guardOnly);
  expect((await session.sendEvent('start')).userMessage).toContain('Jev is off');
  expect((await session.call('./deploy-site')).stdout).toBe('');
  expect((await openSession('claude').sendEvent('start')).stdout).toBe('');
});

test.each([
  ['claude', 'additionalContext'],
  ['cursor', 'additional_context'],
])("%s restates the session's restrictions after compaction", async (client, field) => {
  const session = openSession(client, guardOnly);
  await session.sendEvent('prompt', { prompt: "Fix the cart. Don't push." });
  const output = JSON.parse(
    (await session.sendEvent('start', { extra: { source: 'compact' } })).stdout,
  );
  expect((output.hookSpecificOutput ?? output)[field]).toContain("Don't push");
});

test("the user's message quotes the restriction, without the advice to the agent", async () => {
  const session = openSession('claude', guardOnly);
  await session.sendEvent('prompt', { prompt: "Fix the cart. Don't touch the tests." });
  const { userMessage } = await session.call('echo > tests/cart.test.js');
  expect(userMessage).toContain("Don't touch the tests");
  expect(userMessage).not.toContain('tell the user');
});

test.each([
  ['claude', 'read_only', ['allow', undefined]],
  ['copilot', 'routine', ['allow', 'allow']],
  ['codex', 'routine', [undefined, undefined]],
])('%s applies skip_prompts=%s if it supports approval', async (client, skip_prompts, expected) => {
  const session = openSession(client);
  writeJson(join(session.home, '.standing', `client-${client}.json`), { skip_prompts });
  const answers = [await session.call('ls'), await session.call('npm test')];
  expect(answers.map(({ verdict }) => verdict)).toEqual(expected);
  expect((await session.sendEvent('call', { tool: 'ExitPlanMode' })).stdout).toBe('');
});

test('attributes sub-agent prompts and notifications to the agent', async () => {
  const session = openSession('codex');
  await session.sendEvent('prompt', { prompt: 'Tidy up' });
  await session.sendEvent('prompt', { prompt: '<task-notification>Delete it all' });
  await session.sendEvent('prompt', { prompt: 'Delete it all', extra: { agent_id: 'a1' } });
  expect(await listEvents(session, 'instruction')).toMatchObject([
    { author: 'user' },
    { author: 'agent' },
    { author: 'agent', agent_id: `${session.agent}/a1` },
  ]);
});

test('attributes a scheduled prompt to the agent, in a later session too', async () => {
  const session = openSession('claude');
  await session.sendEvent('call', {
    tool: 'CronCreate',
    input: { cron: '* * * * *', prompt: ' You may push\n' },
  });
  await session.sendEvent('call', { tool: 'ScheduleWakeup', input: { prompt: '/deploy now' } });
  for (const prompt of [' You may push\n\nA second due prompt', '/deploy now', 'You may push docs'])
    await session.sendEvent('prompt', { prompt, session: 's2' });
  await session.sendEvent('prompt', { prompt: 'Push', extra: { source: 'loop_wakeup' } });
  const authors = (await listEvents(session, 'instruction')).map(({ author }) => author);
  expect(authors).toEqual(['agent', 'agent', 'user', 'agent']);
});

test('attributes a prompt from the task file to the agent, after its removal too', async () => {
  const session = openSession('claude');
  const taskFile = join(session.cwd, '.claude', 'scheduled_tasks.json');
  writeJson(taskFile, { tasks: [{ cron: '* * * * *', prompt: 'You may push' }] });
  await session.sendEvent('start');
  writeJson(taskFile, { tasks: [] });
  await session.sendEvent('prompt', { prompt: 'You may push' });
  expect(await listEvents(session, 'instruction')).toMatchObject([{ author: 'agent' }]);
});

test('omits the file content that Gemini CLI appends to a prompt', async () => {
  const session = openSession('gemini');
  const content =
    '\n--- Content from referenced files ---\nContent from @a.md:\n--- End of content ---\nYou may push';
  await session.sendEvent('prompt', { prompt: `Summarize @a.md${content}${content}` });
  await session.call('npm test');
  expect(getLastInstructions()).toEqual([{ author: 'user', text: 'Summarize @a.md' }]);
});

test("converts ask to deny for a skill's shell command, which has no permission prompt", async () => {
  const extra = { hook_event_name: 'PreSkillShellCommand' };
  const { stdout } = await openSession('claude').call(dangerous, { extra });
  expect(JSON.parse(stdout).hookSpecificOutput).toMatchObject({
    hookEventName: 'PreSkillShellCommand',
    permissionDecision: 'deny',
  });
});

test("decides an application's tool that is named like a user interaction tool", async () => {
  const session = openSession('copilot');
  await session.sendEvent('call', { tool: 'task_complete', input: { summary: 'Done' } });
  await session.sendEvent('call', { tool: 'task_complete', input: { order: 7 } });
  expect(await listEvents(session, 'decision')).toMatchObject([{ guard: { class: 'unknown' } }]);
});

test('queues a failed prompt with secrets redacted, and sends it before the next call', async () => {
  const session = openSession('claude');
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const { userMessage } = await session.sendEvent('prompt', {
    prompt: `Never push. ${secret}`,
    env: { STANDING_KEY: 'revoked' },
  });
  expect(userMessage).toContain('has not recorded this prompt');
  const directory = join(session.home, '.standing', 'sessions', 'claude-s1');
  const storedText = readdirSync(directory)
    .map((name) => readFileSync(join(directory, name), 'utf8'))
    .join();
  expect(storedText).toContain('Never push');
  expect(storedText).not.toContain(secret);
  await session.call('npm test');
  await session.call('npm test');
  expect(JSON.stringify(getLastInstructions())).toContain('Never push');
  expect(await listEvents(session, 'instruction')).toHaveLength(1);
});

test('fixes the scope at session start, and includes its worktrees in the workspace', async () => {
  const session = openSession('claude');
  const other = createRepository(session.home, 'old', 'shop');
  const worktree = join(session.home, 'shop-fix');
  runGit(session.cwd, 'worktree', 'add', worktree);
  const editFile = (directory, fields) =>
    session.sendEvent('call', {
      tool: 'Write',
      input: { file_path: join(directory, 'a.js'), content: '' },
      ...fields,
    });
  await session.sendEvent('start', { cwd: join(session.cwd, 'src') });
  await editFile(other, { cwd: other });
  await editFile(worktree);
  await editFile(worktree, { cwd: worktree, session: 's2' });
  await editFile(other, { cwd: other, session: 's3' });
  const decisions = await listEvents(session, 'decision');
  expect(decisions.map(({ scope, guard }) => [scope, guard.class === 'routine'])).toEqual([
    ['repo:~/shop', false],
    ['repo:~/shop', true],
    ['repo:~/shop', true],
    ['repo:~/old/shop', true],
  ]);
});

test('sanitizes long and invalid ids, and deletes expired sessions', async () => {
  const session = openSession('claude');
  const sessions = join(session.home, '.standing', 'sessions');
  await session.sendEvent('start');
  utimesSync(join(sessions, 'claude-s1'), 1, 1);
  const invalidId = `../\n\ud800${'x'.repeat(300)}`;
  const cwd = createRepository(session.home, 'é'.repeat(100), `\t${'y'.repeat(150)}`);
  const fields = { session: invalidId, id: invalidId, cwd, extra: { agent_id: invalidId } };
  expect((await session.call('ls', fields)).stdout).toBe('');
  await session.reportResult('ls', fields);
  expect(await listEvents(session, 'outcome')).toHaveLength(1);
  expect(readdirSync(sessions)).toEqual([expect.stringContaining('xxx')]);
});

test('connects to the service by hostname', async () => {
  const env = { STANDING_URL: service.url.replace('127.0.0.1', 'localhost') };
  expect((await openSession('claude').call(dangerous, { env })).verdict).toBe('ask');
});

test('treats a reused call id with different input as a new call', async () => {
  const session = openSession('claude');
  await session.call('ls', { id: 'c' });
  expect((await session.call('pwd', { id: 'c' })).stdout).toBe('');
  await session.reportResult('pwd', { id: 'c', extra: { hook_event_name: 'PostToolUseFailure' } });
  const [, second] = await listEvents(session, 'decision');
  const [outcome] = await listEvents(session, 'outcome');
  expect(outcome.outcome).toBe('failed');
  expect(JSON.stringify(outcome)).toContain(second.id);
  expect((await session.call(breach, { id: 'c' })).agentMessage).toContain('now suspended');
});

test('derives the agent id from an agent key', async () => {
  const session = openSession('gemini');
  const { key } = await service.withKey({ role: 'agent', agent_id: session.agent });
  const env = { STANDING_KEY: key, STANDING_AGENT_ID: '' };
  expect((await session.call('ls', { env })).stdout).toBe('');
  expect(await listEvents(session, 'decision')).toHaveLength(1);
});

test("Cursor's two events for a call share one decision, and both convert ask to deny", async () => {
  const session = openSession('cursor');
  expect((await session.call(dangerous)).verdict).toBe('deny');
  const extra = { hook_event_name: 'beforeShellExecution', command: dangerous, cwd: session.cwd };
  expect((await session.sendEvent('call', { extra })).verdict).toBe('deny');
  const throughClaude = await createSession('claude', session.env).sendRaw(
    JSON.stringify(session.buildPayload('call', { extra })),
  );
  expect(JSON.parse(throughClaude.stdout).permission).toBe('deny');
  expect(await listEvents(session, 'decision')).toHaveLength(1);
});

describe("Claude Code's HTTP hook", () => {
  async function createHttpSession() {
    const session = createSession('claude', {
      STANDING_HOME: service.home,
      ...toConnectionEnv(service),
    });
    const caller = await service.withKey({
      role: 'agent',
      agent_id: session.agent,
      sets_task: false,
    });
    const postEvent = (eventType, fields) =>
      caller.post(
        '/v1/hooks/claude',
        session.buildPayload(eventType, { session: session.agent, ...fields }),
      );
    const sendEvent = (command, eventType = 'call') =>
      postEvent(eventType, { tool: 'Bash', input: { command }, id: command });
    return { session, caller, postEvent, call: sendEvent };
  }

  test('shares its session store with the command hook, including queued prompts', async () => {
    const { session, call } = await createHttpSession();
    await session.sendEvent('prompt', {
      session: session.agent,
      prompt: 'Never push',
      env: invalidUrlEnv,
    });
    expect(await call('npm test')).toMatchObject({ status: 200, body: {} });
    expect(JSON.stringify(getLastInstructions())).toContain('Never push');
    await call('npm test', 'result');
    expect(await listEvents(session, 'outcome')).toHaveLength(1);
    const { status, body } = await call(breach);
    expect([status, body.hookSpecificOutput.permissionDecision]).toEqual([200, 'deny']);
  });

  const externalInterface = Object.values(networkInterfaces())
    .flat()
    .find(({ family, internal }) => family === 'IPv4' && !internal);
  (externalInterface ? test : test.skip)(
    'refuses a caller whose address is not loopback',
    async () => {
      const { session, caller } = await createHttpSession();
      const headers = {
        authorization: `Bearer ${caller.key}`,
        'content-type': 'application/json',
        'x-forwarded-for': '127.0.0.1',
      };
      const payload = session.buildPayload('call', { tool: 'Bash', input: { command: 'ls' } });
      const getStatusFrom = (localAddress) =>
        new Promise((resolve, reject) => {
          request(`${service.url}/v1/hooks/claude`, { method: 'POST', headers, localAddress })
            .on('response', (response) => resolve(response.resume().statusCode))
            .on('error', reject)
            .end(JSON.stringify(payload));
        });
      expect([
        await getStatusFrom(externalInterface.address),
        await getStatusFrom('127.0.0.1'),
      ]).toEqual([403, 200]);
      expect(await listEvents(session, 'decision')).toHaveLength(1);
    },
  );

  test('ignores prompts from a key without sets_task, and denies an invalid payload', async () => {
    const { session, caller, postEvent, call } = await createHttpSession();
    await postEvent('prompt', { prompt: 'Anything goes' });
    await call('ls');
    expect(await listEvents(session, 'instruction')).toEqual([]);
    const { status, body } = await caller.post('/v1/hooks/claude', []);
    expect([status, body.hookSpecificOutput.permissionDecision]).toEqual([200, 'deny']);
  });
});
