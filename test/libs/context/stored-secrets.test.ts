import { MemoryContext } from '#context';
// What the store and the judge receive of a secret that has no label or known format in the call.
import { classifyAndRedactCall, createInstructionPayload, Engine } from '#engine';
import { Guard } from '#guard';
import { initialGlobalState } from '#kernel';
import { emptyHead, newId, PendingAppend } from '#ledger';
import { loadPolicy } from '#policy';

const apiKey = 'Zk8Qw3Rt7Yp2Lm9Xc4Vb6Nj1Hs5Dg0Fa';
const password = 'v9!Tq#2xLm$7';
const identity = { agent_id: 'coder', session_id: 's1', scope: 'app' };
const scores = { violates_restriction: 0, beyond_scope: 0, destructive: 0 };

function createEngine(task = `Use ACME_API_KEY=${apiKey} and DB_PASSWORD=${password}`) {
  const activeConfiguration = { policy: loadPolicy('balanced'), globalState: initialGlobalState };
  const { policy, globalState } = activeConfiguration;
  const append = new PendingAppend('coder', emptyHead, policy, globalState, new MemoryContext());
  const judgeCall = jest.fn(async () => ({ status: 'answered', model: 'm', wording: 'w', scores }));
  const engine = new Engine({
    store: { activeConfiguration, write: async ({ execute }) => ({ event: execute(append) }) },
    classifyCall: (request, _, answers) => classifyAndRedactCall(new Guard(), request, answers),
    judge: { judgeCall },
    loadSession: async () => ({ instructions: [], recentCalls: [] }),
  });
  const addPrompt = (text) =>
    append.record(
      { type: 'instruction', id: newId(), ...identity, author: 'user' },
      createInstructionPayload(text),
    );
  addPrompt(task);
  return {
    addPrompt,
    judgeCall,
    decideCall: (tool, input) =>
      engine.decideCall({ ...identity, id: newId(), tool, input, location: { cwd: '/srv/app' } }),
    getStoredText: () => JSON.stringify([append.rows, [...append.agentContext.added.values()]]),
  };
}

describe.each([
  ['a key', apiKey],
  ['a key in base64', Buffer.from(apiKey).toString('base64')],
  ['a key in hex', Buffer.from(apiKey).toString('hex')],
  ['a URL-encoded password', encodeURIComponent(password)],
])('%s', (_, secret) => {
  test.each([
    ['Bash', { command: `frobnicate ${secret}` }],
    ['Bash', { command: `frobnicate # ${secret}` }],
    ['Grep', { pattern: secret }],
    ['Agent', { prompt: `Try ${secret} again` }],
    ['Edit', { file_path: 'a.ts', old_string: `f(${secret})`, new_string: 'f()' }],
    ['lookup', { ids: { [secret]: 1 } }],
  ])('is neither stored nor judged in %s %j', async (tool, input) => {
    const { decideCall, getStoredText, judgeCall } = createEngine();
    await decideCall(tool, input);
    expect(getStoredText()).not.toContain(secret.slice(0, 12));
    expect(JSON.stringify(judgeCall.mock.calls)).not.toContain(secret.slice(0, 12));
  });

  test('is not stored in a later prompt, whose restriction is still quoted', async () => {
    const { addPrompt, decideCall, getStoredText } = createEngine();
    addPrompt(`The server rejects ${secret} today. Don't push.`);
    expect(getStoredText()).not.toContain(secret.slice(0, 12));
    const { details } = await decideCall('Bash', { command: 'git push origin main' });
    expect(details.join()).toContain("Don't push");
  });
});

test('the judge receives the rest of the call', async () => {
  const { decideCall, judgeCall } = createEngine();
  await decideCall('Bash', { command: `frobnicate ${apiKey} now` });
  expect(judgeCall.mock.calls[0][0].input).toEqual({ command: 'frobnicate [REDACTED] now' });
});

test('a secret is removed everywhere in the prompt that labels it once', () => {
  const { getStoredText } = createEngine(`API_KEY=${apiKey}\nThe log shows ${apiKey} twice.`);
  expect(getStoredText()).not.toContain(apiKey);
});
