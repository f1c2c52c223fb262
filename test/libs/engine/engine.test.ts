import {
  classifyAndRedactCall,
  Engine,
  IdempotencyConflictError,
  createSaltedPayload,
} from '#engine';
import { Guard } from '#guard';
import { initialGlobalState } from '#kernel';
import { PendingAppend, emptyHead, newId } from '#ledger';
import { loadPolicy } from '#policy';

const balanced = loadPolicy('balanced');
const scores = { violates_restriction: 0, beyond_scope: 0, destructive: 0 };
const judgment = { status: 'answered', model: 'mock', wording: 'mock', scores };
const identity = { agent_id: 'agent', session_id: 's1', scope: 'default' };

/** An engine over one in-memory chain. `onJudge` and `onWrite` may switch the store's policy. */
function createEngine({ onJudge = (store) => store, onWrite = (store) => store } = {}) {
  const events = [];
  let head = emptyHead;
  const store = {
    activeConfiguration: { policy: balanced, globalState: initialGlobalState },
    async write({ root, execute }) {
      onWrite(store);
      const context = new PendingAppend(
        root,
        head,
        store.activeConfiguration.policy,
        initialGlobalState,
      );
      context.loadedEvents.push(...events);
      const event = execute(context);
      head = context.head;
      events.push(...context.events);
      return { event, state: context.state };
    },
  };
  const judgeCall = jest.fn(async () => (onJudge(store), judgment));
  const engine = new Engine({
    store,
    classifyCall: (request) => classifyAndRedactCall(new Guard(), request),
    judge: { judgeCall },
    loadSession: async () => ({ instructions: [], recentCalls: [] }),
  });
  const decideCommand = (command, fields) =>
    engine.decideCall({
      ...identity,
      id: newId(),
      tool: 'Bash',
      input: { command },
      location: {},
      requiresTask: false,
      ...fields,
    });
  return { decideCommand, judgeCall, events };
}

const switchPolicy = (store) =>
  (store.activeConfiguration = {
    ...store.activeConfiguration,
    policy: { ...balanced, digest: newId() },
  });

it('calls the judge only when the plan needs a judgment', async () => {
  const { decideCommand, judgeCall } = createEngine();
  expect((await decideCommand('ls')).event.judgment).toEqual({ status: 'skipped' });
  expect(judgeCall).not.toHaveBeenCalled();
  expect(await decideCommand('npm test')).toMatchObject({
    status: 'recorded',
    event: { judgment },
  });
  expect(judgeCall).toHaveBeenCalledTimes(1);
});

it('shows the judge no secrets', async () => {
  const { decideCommand, judgeCall } = createEngine();
  await decideCommand('frobnicate --password=hunter2hunter2');
  const { command } = judgeCall.mock.calls[0][0].input;
  expect(command).toContain('frobnicate');
  expect(command).not.toContain('hunter2');
});

it('fails the judgment without calling the judge if a required task is missing', async () => {
  const { decideCommand, judgeCall } = createEngine();
  const { event } = await decideCommand('frobnicate', { requiresTask: true });
  expect(event).toMatchObject({ verdict: 'ask', judgment: { status: 'failed', cause: 'no_task' } });
  expect(judgeCall).not.toHaveBeenCalled();
});

it('returns the stored decision for a repeated idempotency key, and rejects another body', async () => {
  const { decideCommand, events } = createEngine();
  const retry = { key: 'k', digest: 'first' };
  const { event } = await decideCommand('ls', { retry });
  expect(await decideCommand('ls', { retry })).toEqual({ status: 'duplicate', event, details: [] });
  const conflicting = decideCommand('pwd', { retry: { key: 'k', digest: 'second' } });
  await expect(conflicting).rejects.toThrow(IdempotencyConflictError);
  expect(events).toHaveLength(1);
});

it('judges again under a policy that was switched meanwhile, and stores the task once', async () => {
  const onJudge = jest.fn().mockImplementationOnce(switchPolicy);
  const { decideCommand, judgeCall, events } = createEngine({ onJudge });
  const command = { type: 'instruction', id: newId(), ...identity, author: 'user' };
  const instruction = { command, text: createSaltedPayload({ task: 'Run the tests' }) };
  const { event } = await decideCommand('npm test', { instruction });
  const digests = judgeCall.mock.calls.map(([, , policy]) => policy.digest);
  expect(digests).toEqual([balanced.digest, event.policy_digest]);
  expect(event.policy_digest).not.toBe(balanced.digest);
  expect(events.map(({ type }) => type)).toEqual(['instruction', 'decision']);
});

it('stops after five attempts, with no decision, if the policy changes during each', async () => {
  const onWrite = jest.fn(switchPolicy);
  const { decideCommand, events } = createEngine({ onWrite });
  expect(await decideCommand('ls')).toEqual({ status: 'policy_changed' });
  expect(onWrite).toHaveBeenCalledTimes(5);
  expect(events).toEqual([]);
});
