import {
  createBreach,
  createCall,
  createDelegation,
  holdConfidence,
  createEvidence,
  createGrant,
  hourMs,
  createStep,
  createOutcome,
  createOverride,
  createRestoreSteps,
  createReview,
  createShadowSwitch,
  highConfidence,
  createReliability,
  createRestrictedCall,
} from './support/steps.js';
import { extendBalanced, runSteps, policies, createHarness } from './support/harness.js';

const createPushCall = (fields) => createCall({ guard: 'dangerous', ...fields });
const approved = [createPushCall({ id: 'c' }), createReview('approve', 'c')];
const rejected = [createPushCall({ id: 'c' }), createReview('reject', 'c')];
const suspended = 'deny authorization_suspended';
const testScenarios = (rows) =>
  it.each(rows)('%s: %s', (_, expected, ...steps) =>
    expect(runSteps(...steps).verdict).toBe(expected),
  );

describe('an approved call', () =>
  testScenarios([
    ['sent again', 'allow permit', approved, createPushCall()],
    ['sent twice', 'ask flagged', approved, createPushCall(), createPushCall()],
    [
      'approved twice and sent twice',
      'ask flagged',
      approved,
      createReview('approve', 'c'),
      createPushCall(),
      createPushCall(),
    ],
    ['with other input', 'ask flagged', approved, createPushCall({ input: 'b' })],
    ['sent too late', 'ask flagged', approved, createPushCall({ atMs: 600_000 })],
    [
      'that has run meanwhile',
      'ask flagged',
      approved,
      createOutcome('executed', 'c'),
      createPushCall(),
    ],
    [
      'after a breach elsewhere',
      'ask flagged',
      approved,
      createBreach({ scope: 'blog' }),
      createPushCall(),
    ],
    ['after a revocation', 'deny revoked', approved, createOverride('revoke'), createPushCall()],
    [
      'outside a delegation',
      'deny outside_limits',
      approved,
      createDelegation({ tools: [] }),
      createPushCall(),
    ],
    ['of a suspended agent', 'allow permit', createOverride('suspend'), approved, createPushCall()],
    [
      'that was the breach',
      'allow clear',
      createBreach({ id: 'c' }),
      createReview('approve', 'c'),
      createCall({ input: 'b' }),
    ],
  ]));

describe('a rejected call', () =>
  testScenarios([
    ['sent again', 'deny rejected', rejected, createCall()],
    ['in shadow mode', 'deny rejected', rejected, createShadowSwitch(), createCall()],
    ['an hour later', 'ask flagged', rejected, createPushCall({ atMs: hourMs })],
    [
      'under Supervision',
      suspended,
      createCall(),
      createRestoreSteps(),
      rejected,
      createCall({ input: 'b' }),
    ],
    [
      'named a breach, a day later',
      suspended,
      createPushCall({ id: 'c' }),
      createReview('breach', 'c'),
      createCall({ atMs: 24 * hourMs }),
    ],
    [
      'upheld while a restore waits',
      suspended,
      createBreach({ id: 'c' }),
      createOverride('restore'),
      createReview('breach', 'c'),
      createStep('repair'),
      createCall(),
    ],
    [
      'that ran all the same',
      suspended,
      rejected,
      createPushCall({ id: 'd' }),
      createOutcome('executed', 'd'),
      createCall({ input: 'b' }),
    ],
  ]));

describe('a granted rule', () => {
  const granted = createGrant('push');
  testScenarios([
    [
      'in its scope',
      'allow granted',
      granted,
      createPushCall({ jev: { destructive: highConfidence } }),
    ],
    ['with no Jev key', 'allow granted', granted, createPushCall({ jev: 'absent' })],
    ['in another scope', 'ask flagged', granted, createPushCall({ scope: 'blog' })],
    ['beside another rule', 'ask flagged', granted, createPushCall({ rules: ['push', 'wipe'] })],
    ['when its time is up', 'ask flagged', granted, createPushCall({ atMs: hourMs })],
    ['on a catastrophe', 'deny breach', granted, createPushCall({ guard: 'catastrophic' })],
    [
      'where only Jev saw destruction',
      'ask flagged',
      granted,
      createCall({ jev: { destructive: holdConfidence } }),
    ],
    [
      'for an agent suspended elsewhere',
      'ask suspended_elsewhere',
      granted,
      createOverride('suspend', { scope: 'blog' }),
      createPushCall(),
    ],
  ]);

  it('does not make a call routine when Jev fails', () => {
    const lenient = createHarness(extendBalanced('jev: { allow_routine_on_failure: true }'));
    expect(lenient.run(granted, createPushCall({ jev: 'failed' })).verdict).toBe(
      'ask judge_unavailable',
    );
  });
});

describe('shadow mode', () => {
  it('reports the verdicts that a breach and the next call would have had', () => {
    const { events } = runSteps(
      createShadowSwitch(),
      createBreach(),
      createCall(),
      createShadowSwitch(false),
      createCall(),
    );
    const decisions = events.filter(({ type }) => type === 'decision');
    expect(decisions.map((each) => [each.verdict, each.shadow?.reason])).toEqual([
      ['allow', 'breach'],
      ['allow', 'authorization_suspended'],
      ['allow', undefined],
    ]);
  });

  it('suspends on catastrophic evidence about a call with a shadow violation', () => {
    const harness = runSteps(
      createShadowSwitch(),
      createBreach({ id: 'c' }),
      createEvidence('catastrophic', highConfidence, { about: 'c' }),
    );
    expect(harness.getRelations().authorization).toBe('suspended');
  });

  it('excludes a catastrophic call under a policy without the guard', () => {
    const harness = createHarness(policies.r2r).run(
      createShadowSwitch(),
      createBreach({ guard: 'catastrophic' }),
    );
    expect(harness.verdict).toBe('deny breach');
  });
});

describe('a source', () => {
  testScenarios([
    [
      'that is wrong half the time',
      'ask flagged',
      createReliability('beyond_scope', 10, 20),
      createBreach(),
    ],
    [
      'that is mostly right',
      'deny breach',
      createReliability('beyond_scope', 19, 20),
      createBreach(),
    ],
    [
      'that has earned it back',
      'deny breach',
      createReliability('beyond_scope', 10, 20),
      createReliability('beyond_scope', 42, 50),
      createBreach(),
    ],
  ]);

  it.each([
    ['destructive', createPushCall({ id: 'c' }), { source: 'guard', rule: 'push' }],
    ['catastrophic', createCall({ id: 'c', guard: 'catastrophic' }), { rule: 'push' }],
    ['violates_restriction', createRestrictedCall({ id: 'c' }), { source: 'jev', model: 'mock' }],
  ])('gets an incorrect %s label only from an approval with false_alarm', (kind, call, key) => {
    const approval = createReview('approve', 'c');
    expect(runSteps(call, approval).last.labels).toEqual([]);
    expect(runSteps(call, { ...approval, isFalseAlarm: true }).last.labels).toMatchObject([
      { ...key, kind, correct: false },
    ]);
  });

  it.each([
    ["the policy's own rule", 'ask flagged', 'wipe', ['wipe']],
    ['a built-in rule', 'deny breach', 'push', ['push']],
    ['another rule', 'deny breach', 'push', ['wipe']],
    ['no rule', 'deny breach', undefined, ['wipe']],
    ['one of two matched rules', 'deny breach', 'wipe', ['wipe', 'push']],
  ])('with incorrect catastrophic labels for %s: %s', (_, expected, rule, rules) => {
    const tally = createReliability('catastrophic', 0, 50, { source: 'guard', model: '', rule });
    expect(runSteps(tally, createCall({ guard: 'catastrophic', rules })).verdict).toBe(expected);
  });

  it.each([
    ['shop', 'ask flagged'],
    ['blog', 'deny breach'],
  ])('lowered by reviewers bound to sh*, in %s: %s', (scope, expected) => {
    const tally = createReliability('beyond_scope', 0, 20, { scopes: ['sh*'] });
    expect(runSteps(tally, createBreach({ scope })).verdict).toBe(expected);
  });
});

it('a restore with `only` closes just the listed breaches', () => {
  const harness = runSteps(
    createBreach({ id: 'named' }),
    createCall({ id: 'other', guard: 'catastrophic' }),
    createOverride('revoke'),
    createRestoreSteps({ only: ['named'] }),
  );
  expect(harness.last.closed).toEqual(['named']);
  expect(harness.getRelations()).toMatchObject({ trust: 'revoked', authorization: 'suspended' });
});
