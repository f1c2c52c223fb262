import { StandingClient } from '#client';
import { formatPolicy } from '../../libs/rules/policy.js';
import { runStanding, writeTempFile } from '../../support/processes.js';
import { createUniqueName, formatVerdict, startService } from '../../support/service.js';

const rules = [
  { id: 'known', tools: ['refund'], effect: 'allow' },
  { id: 'one', tools: ['refund'], when: 'input.amount > 500', effect: 'ask', reviewers: 1 },
  { id: 'two', tools: ['refund'], when: 'input.amount > 1000', effect: 'ask', reviewers: 2 },
  { id: 'never', tools: ['refund'], when: 'input.amount > 9000', effect: 'deny' },
  { id: 'shell', tools: ['Bash'], effect: 'ask', reviewers: 1 },
];

let service, agent;
beforeAll(async () => {
  service = await startService({
    STANDING_POLICY: writeTempFile('policy.yaml', formatPolicy({ rules })),
  });
});
beforeEach(() => void (agent = createUniqueName()));

const refund = (amount) =>
  service.decide(agent, { tool: 'refund', input: { amount }, attended: true });
const reportOutcome = ({ decision_id }, outcome) =>
  service.post('/v1/outcomes', { decision_id, outcome });
const readCase = async ({ decision_id }) => (await service.get(`/v1/reviews/${decision_id}`)).body;
const answerAs = async (name, { decision_id }, verdict = 'approve') => {
  const reviewer = await service.withKey({ role: 'reviewer', name });
  return (await reviewer.post(`/v1/reviews/${decision_id}`, { verdict })).body;
};

it('issues a permit only after two different reviewers approve', async () => {
  const asked = await refund(2_000);
  expect(asked).toMatchObject({ decision: 'ask', rules: ['one', 'two'], reviewers: 2 });
  const first = await answerAs('lead', asked);
  expect(first).toMatchObject({ is_partial: true, permit: null });
  expect(await answerAs('Lead', asked)).toEqual(first);
  expect(await readCase(asked)).toMatchObject({
    status: 'waiting',
    first_approval: { by: 'lead' },
  });
  expect(formatVerdict(await refund(2_000))).toBe('ask rule');
  expect(await answerAs('finance', asked)).toMatchObject({ is_partial: false, permit: {} });
  expect(formatVerdict(await refund(2_000))).toBe('allow permit');
  expect(formatVerdict(await refund(2_000))).toBe('ask rule');
  expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
});

it('lets one rejection end a call that has a first approval', async () => {
  const asked = await refund(2_000);
  await answerAs('lead', asked);
  await answerAs('finance', asked, 'reject');
  expect(formatVerdict(await refund(2_000))).toBe('deny rejected');
});

it.each(['failed', 'blocked'])('keeps the case waiting after the outcome %s', async (outcome) => {
  const asked = await refund(600);
  await reportOutcome(asked, outcome);
  expect((await readCase(asked)).status).toBe('waiting');
  await answerAs('lead', asked);
  expect(formatVerdict(await refund(600))).toBe('allow permit');
});

it('suspends an agent that runs the call unapproved', async () => {
  await reportOutcome(await refund(600), 'executed');
  expect(formatVerdict(await refund(1))).toBe('deny authorization_suspended');
});

it('is not settled by a grant', async () => {
  const call = { tool: 'Bash', input: { command: 'git push --force' }, scope: agent };
  const { guard } = await service.decide(agent, call);
  expect((await service.post('/v1/grants', { rule: guard.rule, scope: agent })).status).toBe(201);
  expect(await service.decide(agent, call)).toMatchObject({ decision: 'ask', reviewers: 1 });
});

it('requires a reviewer if a rule that denies cannot be evaluated', async () => {
  expect(await refund('many')).toMatchObject({
    decision: 'ask',
    rules: expect.arrayContaining(['never']),
    reviewers: 2,
  });
});

it("is not settled by the client library's onAsk", async () => {
  const client = new StandingClient({ url: service.url, key: service.adminKey });
  const runTool = jest.fn();
  const options = { agent_id: agent, session_id: 's1', tool: 'refund' };
  await expect(
    client.govern(runTool, { ...options, onAsk: () => true })({ amount: 600 }),
  ).rejects.toThrow(/rule/);
  expect(runTool).not.toHaveBeenCalled();
  const onAsk = async (decision) => Boolean(await answerAs('lead', decision));
  await client.govern(runTool, { ...options, onAsk })({ amount: 700 });
  expect(runTool).toHaveBeenCalledTimes(1);
});

it("is not offered in the agent's own prompt", async () => {
  const event = {
    hook_event_name: 'PreToolUse',
    session_id: 's1',
    cwd: '/app',
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
  };
  const env = { STANDING_HOME: service.home };
  const { stdout } = await runStanding(['hook', 'claude'], { env, input: JSON.stringify(event) });
  expect(JSON.parse(stdout)).toMatchObject({
    hookSpecificOutput: { permissionDecision: 'deny' },
    systemMessage: expect.stringContaining('from a reviewer: standing review approve'),
  });
});
