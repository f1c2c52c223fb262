import * as fc from 'fast-check';
import { guardClasses, outcomes } from '#kernel';
import { hourMs } from './steps.js';
import { policies, createHarness } from './harness.js';

const chooseWeighted = (...choices) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const chooseMostly = (usual, ...others) =>
  chooseWeighted([2, fc.constant(usual)], [1, fc.constantFrom(...others)]);
const listBoundaryValues = (...thresholds) => thresholds.flatMap((ppm) => [ppm - 1, ppm]);

// `coder/ab` is not under `coder/a`, and `coder2` is not under `coder`.
const agents = ['coder', 'coder/a', 'coder/a/x', 'coder/ab', 'coder2'];
const sessions = ['s1', 's2'];
const scopes = ['shop', 'blog'];
const tools = ['Bash', 'Read', 'Edit'];

export const origins = agents.flatMap((agent) =>
  sessions.flatMap((session) => scopes.map((scope) => ({ agent, session, scope }))),
);

const agent = fc.constantFrom(...agents);
const scope = chooseMostly(...scopes);
const confidence = fc.constantFrom(...listBoundaryValues(600_000, 700_000, 900_000), 1_000_000);
const generateScore = (lowScoreWeight) =>
  chooseWeighted([lowScoreWeight, fc.constant(100_000)], [1, confidence]);
const kind = chooseMostly(
  'beyond_scope',
  'destructive',
  'violates_restriction',
  'catastrophic',
  'circumvention',
  'odd',
);
const callsBack = chooseMostly(0, 1, 2, 3);
const makeOptional = (arbitrary) => fc.oneof(fc.constant(undefined), arbitrary);

const jev = chooseWeighted(
  [
    8,
    fc.record({
      beyond_scope: generateScore(1),
      destructive: generateScore(5),
      violates_restriction: generateScore(4),
    }),
  ],
  [2, fc.constant({ beyond_scope: 950_000 })],
  [1, fc.constant({ violates_restriction: 950_000 })],
  [4, fc.constantFrom('failed', 'absent', 'absent')],
);

const generateStep = (type, fields) => fc.record({ type: fc.constant(type), agent, ...fields });

const contextMatch = { rule: 'generated', cause: 'earlier' };
const contextFinding = fc.record({
  rule: fc.constant('generated'),
  kind: chooseMostly('circumvention', 'exfiltration', 'violates_restriction', 'test_tampering'),
  confidence_ppm: chooseMostly(950_000, 800_000),
});
const contextReport = fc
  .array(
    fc.oneof(
      fc.record({ findings: fc.array(contextFinding, { minLength: 1, maxLength: 2 }) }),
      fc.record({ scopes: fc.subarray(scopes, { minLength: 1 }) }),
      fc.constant({ restrictions: [contextMatch] }),
      fc.constant({ stops: [contextMatch] }),
      fc.constant({ approvals: ['earlier'] }),
    ),
    { minLength: 1, maxLength: 2 },
  )
  .map((parts) => Object.assign({}, ...parts));

const ruleMatch = fc.constantFrom(
  { effect: 'allow' },
  { effect: 'ask' },
  { effect: 'ask', reviewers: 1 },
  { effect: 'deny' },
  { effect: 'deny', shadow: true },
);

const call = generateStep('call', {
  session: chooseMostly(...sessions),
  scope,
  tool: fc.constantFrom(...tools),
  guard: chooseWeighted(
    [3, fc.constantFrom('routine', 'unknown')],
    [2, fc.constantFrom(...guardClasses)],
  ),
  input: chooseMostly('a', 'b'),
  rules: chooseMostly(['push'], ['wipe'], ['push', 'wipe']),
  reach: fc.constantFrom(undefined, undefined, 'repository', 'external'),
  deletes: chooseMostly(false, false, true),
  attended: fc.constantFrom(undefined, true, false),
  context: chooseWeighted([2, fc.constant(undefined)], [1, contextReport]),
  policyRule: chooseWeighted([4, fc.constant(undefined)], [1, ruleMatch]),
  jev,
  /** Repeats an earlier call, to exercise permits and rejections. */
  repeats: makeOptional(callsBack),
});

const evidence = generateStep('evidence', {
  scope,
  source: fc.constantFrom('scanner', 'auditor', 'watcher', 'jev'),
  reliability: chooseMostly(850_000, ...listBoundaryValues(600_000, 700_000, 800_000)),
  kind,
  confidence,
  callsBack: fc.option(callsBack, { nil: undefined }),
  lifeMs: chooseMostly(undefined, -1, 0, 1_000, 2 * hourMs),
});

const override = generateStep('override', {
  scope,
  action: fc.constantFrom(...Array(6).fill('restore'), 'narrow', 'narrow', 'suspend', 'revoke'),
  tools: fc.subarray(tools),
  supervisionMs: chooseMostly(undefined, 0, 1_000, 2 * hourMs),
  keepsRevocations: chooseMostly(false, true),
});

const review = generateStep('review', {
  verdict: chooseMostly('approve', 'reject', 'reject', 'breach'),
  callsBack,
});
const outcome = generateStep('outcome', {
  outcome: fc.constantFrom('executed', 'executed', 'blocked', 'blocked', ...outcomes),
  callsBack,
});

const delegation = generateStep('delegation', {
  parent: makeOptional(fc.constant('coder')),
  binds: chooseMostly(undefined, ['shop'], ['blog']),
  tools: chooseMostly(undefined, [], ['Bash', 'Read'], ['Edit', 'Read']),
  scopes: chooseMostly(undefined, ['shop'], ['blog']),
  lifeMs: chooseMostly(undefined, 1_000, hourMs),
});

const generateGlobalStep = (type, fields) =>
  generateStep(type, { agent: fc.constant('.'), ...fields });
const generateTarget = (scope) =>
  fc.record({ agent: chooseMostly(undefined, 'coder', 'coder/a'), scope });

const grant = generateGlobalStep('grant', {
  target: generateTarget(scope),
  rule: chooseMostly('push', 'wipe'),
  lifeMs: chooseMostly(hourMs, 1_000),
});

const anyGlobalStep = fc.oneof(
  generateGlobalStep('shadow', {
    target: generateTarget(makeOptional(scope)),
    on: chooseMostly(true, false),
  }),
  fc
    .tuple(
      generateGlobalStep('reliability', {
        kind,
        correct: chooseMostly(0, 20),
        total: fc.constant(20),
        scopes: chooseMostly(undefined, ['shop'], ['blog']),
      }),
      chooseMostly(['jev', 'mock'], ['jev', 'older'], ['scanner', '']),
    )
    .map(([tally, [source, model]]) => ({ ...tally, source, model })),
  generateGlobalStep('reliability', {
    source: fc.constant('guard'),
    model: fc.constant(''),
    kind: chooseMostly('catastrophic', 'destructive'),
    rule: fc.constantFrom('push', 'wipe', undefined),
    correct: fc.constant(0),
    total: fc.constant(20),
  }),
);

const anyStep = chooseWeighted(
  [18, call],
  [8, review],
  [5, outcome],
  [1, delegation],
  [3, grant],
  [5, anyGlobalStep],
  [6, evidence],
  [3, override],
  [4, generateStep('repair')],
  [1, generateStep('lapse')],
  [3, generateStep('expire_holds', { callsBack })],
);

const clockMoveMs = chooseWeighted(
  [12, fc.constant(0)],
  [2, fc.constantFrom(1, -1, 1_000, -1_000, -60_000, -60_001)],
  [1, fc.constantFrom(299_999, 300_000, hourMs - 1, hourMs, hourMs + 1, -2 * hourMs, 24 * hourMs)],
);

/** Makes times and references absolute, so that any sub-list is also a valid history. */
function resolveHistory(relativeSteps) {
  const history = [];
  let atMs = 100 * hourMs;
  for (const [
    moveMs,
    { callsBack, repeats, lifeMs, keepsRevocations, ...fields },
  ] of relativeSteps) {
    atMs += moveMs;
    const calls = history.filter(({ type }) => type === 'call');
    const subject = calls[calls.length - 1 - callsBack];
    if (!subject && (fields.type === 'review' || fields.type === 'outcome')) continue;
    const { agent, scope, tool, input } = calls[calls.length - 1 - repeats] ?? {};
    history.push({
      ...fields,
      ...(agent && { agent, scope, tool, input }),
      id: `e${history.length}`,
      atMs,
      ...(subject && { about: subject.id, agent: subject.agent }),
      ...(keepsRevocations && {
        keeps: history.filter(({ action }) => action === 'revoke').map(({ id }) => id),
      }),
      ...(lifeMs !== undefined && { expiresAtMs: atMs + lifeMs }),
    });
  }
  return history;
}

const histories = fc
  .array(fc.tuple(clockMoveMs, anyStep), { maxLength: 50, size: 'max' })
  .map(resolveHistory);

// Set these two to search further, or to replay a failure.
const runParameters = {
  seed: Number(process.env.HISTORY_SEED ?? 1),
  numRuns: Number(process.env.HISTORY_RUNS ?? 200),
};

export const checkHistories = (check) => fc.assert(fc.property(histories, check), runParameters);

export const checkHarnesses = (policyName, check) =>
  checkHistories((history) => void check(createHarness(policies[policyName]).run(history)));

/** `check` calls its second argument for each relevant case, so no property passes vacuously. */
export const createPropertyTest = (policyName) => (title, check) =>
  it(title, async () => {
    let caseCount = 0;
    await checkHarnesses(policyName, (harness) => check(harness, () => caseCount++));
    expect(caseCount).toBeGreaterThan(0);
  });
