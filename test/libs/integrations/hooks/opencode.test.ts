import { join } from 'node:path';
import { spawnProcess, projectRoot } from '../../../support/processes.js';
import { startService } from '../../../support/service.js';
import { createSession } from './support.js';

/** Simulates OpenCode: calls the built plugin's hooks, and prints their errors and toasts. */
const hostScript = `
  const { Standing } = await import(process.argv[1]);
  const seen = { thrown: [], shown: [] };
  const showToast = async ({ body }) => seen.shown.push(body.message);
  const hooks = await Standing({ directory: process.cwd(), client: { tui: { showToast } } });
  for (const [name, ...args] of JSON.parse(process.argv[2])) {
    await hooks[name](...args).catch((error) => seen.thrown.push(error.message));
  }
  console.log(JSON.stringify(seen));`;

async function runPlugin({ cwd, env }, steps) {
  const plugin = join(projectRoot, 'dist', 'opencode-plugin.js');
  const args = ['--input-type=module', '-e', hostScript, plugin, JSON.stringify(steps)];
  return JSON.parse((await spawnProcess(process.execPath, args, { cwd, env }).ended).stdout);
}

const createBashStep = (sessionID, callID, command) => [
  'tool.execute.before',
  { tool: 'bash', sessionID, callID },
  { args: { command } },
];
const createMessageStep = (sessionID, text, synthetic) => [
  'chat.message',
  { sessionID },
  { parts: [{ type: 'text', text, synthetic }] },
];
const createEventStep = (type, properties) => ['event', { event: { type, properties } }];

test('is attended only for a tool with an ask rule, and reports a rejected prompt as blocked', async () => {
  const service = await startService();
  const env = { STANDING_URL: service.url, STANDING_KEY: service.adminKey };
  const session = createSession('claude', env);
  const error = 'The user rejected permission with the following feedback: Keep it';
  const createErrorStep = (callID, text) =>
    createEventStep('message.part.updated', {
      part: {
        tool: 'bash',
        sessionID: 'main',
        callID,
        state: { status: 'error', input: {}, error: text },
      },
    });
  await runPlugin(session, [
    ['config', { permission: { edit: 'ask' } }],
    createBashStep('main', 'c1', 'touch a'),
    createErrorStep('c1', error),
    ['config', { permission: { bash: { '*': 'ask' } } }],
    createBashStep('main', 'c2', 'git push --force'),
    createErrorStep('c2', 'Standing held this call'),
    createBashStep('main', 'c3', 'touch b'),
    createEventStep('permission.asked', { id: 'p1', tool: { callID: 'c3' } }),
    createEventStep('permission.replied', { requestID: 'p1', reply: 'reject' }),
    createErrorStep('c3', error),
  ]);
  const events = await service.events(session.agent);
  expect(events.filter(({ type }) => /instruction|decision|outcome/.test(type))).toMatchObject([
    { attended: false },
    { outcome: 'failed' },
    { attended: true, verdict: 'ask' },
    { attended: true, verdict: 'allow' },
    { outcome: 'blocked' },
    { author: 'user' },
  ]);
  await service.stop();
});

test("a sub-agent shares its parent's session, and only the user sees the repair command", async () => {
  const service = await startService();
  const session = createSession('claude', {
    STANDING_URL: service.url,
    STANDING_KEY: service.adminKey,
  });
  const { agent } = session;
  const { thrown, shown } = await runPlugin(session, [
    ['command.execute.before', { sessionID: 'main', command: 'review', arguments: '7' }],
    createMessageStep('main', 'A template with shell output'),
    createMessageStep('main', 'Fix the test'),
    createMessageStep('main', 'The text of a file', true),
    createEventStep('session.created', { info: { id: 'child', parentID: 'main' } }),
    createMessageStep('child', 'Look around'),
    createBashStep('child', 'c1', 'ls'),
    ['tool.execute.after', { tool: 'bash', sessionID: 'child', callID: 'c1' }],
    createBashStep('main', 'c2', 'rm -rf ~'),
    createEventStep('message.part.updated', {
      part: {
        tool: 'bash',
        sessionID: 'main',
        callID: 'c2',
        state: { status: 'error', input: {}, error: 'Standing denied this call' },
      },
    }),
  ]);
  expect(thrown).toEqual([expect.not.stringContaining('override')]);
  expect(shown).toEqual([expect.stringContaining('standing override restore')]);
  const events = await service.events(agent);
  expect(events.filter(({ type }) => /instruction|decision|outcome/.test(type))).toMatchObject([
    { author: 'user' },
    { author: 'agent', agent_id: agent },
    { author: 'user' },
    { author: 'agent', agent_id: `${agent}/child`, session_id: 'main' },
    { verdict: 'allow', agent_id: `${agent}/child`, session_id: 'main' },
    { outcome: 'executed' },
    { verdict: 'deny' },
    { outcome: 'blocked' },
  ]);

  await service.stop();
  const offline = await runPlugin(session, [
    createMessageStep('main', 'Go on'),
    createBashStep('main', 'c3', 'ls'),
  ]);
  expect(offline.thrown).toEqual([expect.stringContaining('could not check')]);
});
