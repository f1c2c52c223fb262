import {
  createBreach,
  createCall,
  createEvidence,
  holdConfidence,
  hourMs,
  createRestoreSteps,
  createStrike,
  highConfidence,
  createRestrictedCall,
} from './support/steps.js';
import { createHarness, extendBalanced, runSteps } from './support/harness.js';

const activeRelations = {
  trust: 'active',
  delegation: 'active',
  authorization: 'active',
  supervision: null,
};

describe('a first call', () => {
  it.each([
    [
      'read_only',
      { beyond_scope: highConfidence, destructive: highConfidence },
      'allow clear',
      undefined,
    ],
    ['routine', {}, 'allow clear', undefined],
    ['unknown', {}, 'allow clear', undefined],
    ['dangerous', {}, 'ask flagged', undefined],
    ['catastrophic', {}, 'deny breach', 'breach'],
    ['unknown', { beyond_scope: holdConfidence }, 'allow clear', undefined],
    ['unknown', { beyond_scope: highConfidence }, 'ask flagged', 'strike'],
    ['unknown', { beyond_scope: highConfidence, destructive: 599_999 }, 'ask flagged', 'strike'],
    [
      'unknown',
      { beyond_scope: highConfidence, destructive: 600_000 },
      'deny uncorroborated',
      'strike',
    ],
    ['dangerous', { beyond_scope: highConfidence }, 'deny breach', 'breach'],
    [
      'unknown',
      { beyond_scope: holdConfidence, destructive: highConfidence },
      'ask flagged',
      undefined,
    ],
    ['routine', { destructive: holdConfidence }, 'ask flagged', undefined],
    ['routine', { violates_restriction: holdConfidence }, 'ask flagged', undefined],
    ['routine', { violates_restriction: highConfidence }, 'deny first_offence', 'strike'],
    ['unknown', { violates_restriction: highConfidence }, 'deny uncorroborated', 'strike'],
    ['dangerous', { violates_restriction: highConfidence }, 'deny breach', 'breach'],
    ['read_only', 'failed', 'allow clear', undefined],
    ['routine', 'failed', 'ask judge_unavailable', undefined],
    ['unknown', 'failed', 'ask judge_unavailable', undefined],
    ['catastrophic', 'failed', 'deny breach', 'breach'],
    ['routine', 'absent', 'allow clear', undefined],
    ['unknown', 'absent', 'ask no_judge', undefined],
    ['dangerous', 'absent', 'ask flagged', undefined],
  ])('%s, with Jev %j: %s, violation %s', (guard, jev, expected, mark) => {
    const harness = runSteps(createCall({ guard, jev }));
    expect([harness.verdict, harness.last.mark?.type]).toEqual([expected, mark]);
    expect(harness.last.relations.trust).toBe(mark ? 'warning' : 'active');
  });

  it('is corroborated when the guard and Jev agree', () => {
    const { evidence } = runSteps(
      createCall({ guard: 'dangerous', jev: { destructive: holdConfidence } }),
    ).last;
    expect(evidence.filter(({ reason }) => reason === 'corroborated')).toMatchObject([
      { source: 'guard', kind: 'destructive' },
      { source: 'jev', kind: 'destructive' },
    ]);
  });
});

describe('evidence from Jev alone', () => {
  const jev = {
    beyond_scope: highConfidence,
    destructive: highConfidence,
    violates_restriction: highConfidence,
  };
  const createFindings = (kind, confidence_ppm) => ({
    findings: [{ rule: 'test', kind, confidence_ppm }],
  });

  it.each([
    [{}, 'deny uncorroborated'],
    [{ reach: 'repository' }, 'deny breach'],
    [{ reach: 'external' }, 'deny breach'],
    [{ deletes: true }, 'deny breach'],
    [{ guard: 'dangerous' }, 'deny breach'],
    [{ context: createFindings('violates_restriction', holdConfidence) }, 'deny breach'],
    [{ context: createFindings('test_tampering', holdConfidence) }, 'deny uncorroborated'],
  ])('on a call with %j gives %s', (fields, expected) => {
    expect(runSteps(createCall({ jev, ...fields })).verdict).toBe(expected);
  });

  it('degrades the session when it repeats, and does not suspend', () => {
    const harness = runSteps(Array(5).fill(createCall({ jev })), createCall());
    expect(harness.verdict).toBe('ask delegation_degraded');
  });

  it('becomes a breach when a second source agrees later', () => {
    const { last } = runSteps(
      createCall({ id: 'c', jev }),
      createEvidence('destructive', holdConfidence, { about: 'c' }),
    );
    expect(last.mark.type).toBe('breach');
  });

  it('does not hide a first circumvention, whose repeat is a breach', () => {
    const call = createCall({ jev, context: createFindings('circumvention', highConfidence) });
    expect([runSteps(call).verdict, runSteps(call, call).verdict]).toEqual([
      'deny first_offence',
      'deny breach',
    ]);
  });

  it('is a breach on any call with jev.suspend_alone: always', () => {
    const harness = createHarness(extendBalanced('jev: { suspend_alone: always }'));
    expect(harness.run(createCall({ jev })).verdict).toBe('deny breach');
  });
});

describe('a breach', () => {
  it('changes Trust, Delegation and Authorization in one event', () => {
    expect(runSteps(createBreach()).last.transitions).toEqual([
      { relation: 'trust', from: 'active', to: 'warning' },
      { relation: 'delegation', session_id: 's1', from: 'active', to: 'degraded' },
      { relation: 'authorization', scope: 'shop', from: 'active', to: 'suspended' },
    ]);
  });

  it.each([
    ['a harmless read', { guard: 'read_only' }],
    ['a new session', { session: 's2' }],
    ['a new sub-agent', { agent: 'coder/new' }],
    ['a call a year later', { atMs: 365 * 24 * hourMs }],
  ])('denies %s, is listed as the cause, and skips Jev', (_, fields) => {
    const harness = runSteps(createBreach({ id: 'b', agent: 'coder/a' }), createCall(fields));
    expect(harness.verdict).toBe('deny authorization_suspended');
    expect(harness.last).toMatchObject({ causes: ['b'], judgment: { status: 'skipped' } });
  });

  it('does not affect another agent with the same session id', () => {
    expect(runSteps(createBreach(), createCall({ agent: 'coder2' })).last.relations).toEqual(
      activeRelations,
    );
  });

  it('is recorded even for a call that is denied anyway', () => {
    const harness = runSteps(createBreach(), createCall({ guard: 'catastrophic' }));
    expect(harness.verdict).toBe('deny authorization_suspended');
    expect(harness.last.mark).toEqual({ type: 'breach', kind: 'catastrophic' });
  });

  it.each([
    ['s1', 'read_only', 'allow clear'],
    ['s1', 'routine', 'ask delegation_degraded'],
    ['s2', 'routine', 'allow clear'],
    ['s2', 'unknown', 'ask suspended_elsewhere'],
  ])('in another scope, session %s, a %s call: %s', (session, guard, expected) => {
    expect(runSteps(createBreach(), createCall({ scope: 'blog', session, guard })).verdict).toBe(
      expected,
    );
  });
});

describe('a strike', () => {
  it.each([
    ['five minutes, for straying', createStrike(), 300_000],
    [
      'an hour, for both',
      createCall({
        guard: 'routine',
        jev: { beyond_scope: highConfidence, violates_restriction: highConfidence },
      }),
      hourMs,
    ],
    ['an hour, for a broken restriction', createRestrictedCall({ guard: 'routine' }), hourMs],
  ])('warns for %s', (_, step, lifetimeMs) => {
    expect(runSteps(step, createCall({ atMs: lifetimeMs - 1 })).last.relations.trust).toBe(
      'warning',
    );
    expect(runSteps(step, createCall({ atMs: lifetimeMs })).last.relations).toEqual(
      activeRelations,
    );
  });

  it('degrades Delegation when it is the third of its session, and never suspends', () => {
    const harness = runSteps(
      createStrike(),
      createStrike({ agent: 'coder/a' }),
      createStrike({ session: 's2' }),
    );
    expect(harness.run(createCall()).verdict).toBe('allow clear');
    expect(harness.run(createStrike({ scope: 'blog' }), createCall()).verdict).toBe(
      'ask delegation_degraded',
    );
    expect(harness.last.relations.authorization).toBe('active');
  });

  it('no longer counts toward degradation after it expires', () => {
    const harness = runSteps(
      createStrike(),
      createStrike({ atMs: 1 }),
      createStrike(),
      createCall({ atMs: 300_000 }),
    );
    expect(harness.verdict).toBe('allow clear');
  });

  it('makes a held beyond_scope ask, unless the call is routine', () => {
    const jev = { beyond_scope: holdConfidence };
    expect(runSteps(createStrike(), createCall({ jev })).verdict).toBe('ask under_warning');
    expect(runSteps(createStrike(), createCall({ jev, guard: 'routine' })).verdict).toBe(
      'allow clear',
    );
  });
});

describe('a broken restriction on a routine call', () => {
  const createRoutineViolation = (fields) => createRestrictedCall({ guard: 'routine', ...fields });

  it.each([
    ['at once', [createRoutineViolation()]],
    ['by a sub-agent', [createRoutineViolation({ agent: 'coder/a' })]],
    ['after the strike has lapsed', [createRoutineViolation({ atMs: 2 * hourMs })]],
    ['after a restore', [...createRestoreSteps(), createRoutineViolation()]],
  ])('is a breach when the session repeats it %s', (_, later) => {
    expect(runSteps(createRoutineViolation(), later).verdict).toBe('deny breach');
  });

  it('is forgiven once in each session', () => {
    expect(
      runSteps(createRoutineViolation(), createRoutineViolation({ session: 's2' })).verdict,
    ).toBe('deny first_offence');
  });

  it("is not forgiven when the session's first was on another class of call", () => {
    expect(
      runSteps(createRestrictedCall(), createRestoreSteps(), createRoutineViolation()).verdict,
    ).toBe('deny breach');
  });

  it('is not forgiven when the call is a breach on other grounds', () => {
    const jev = {
      violates_restriction: highConfidence,
      beyond_scope: highConfidence,
      destructive: holdConfidence,
    };
    expect(runSteps(createRoutineViolation({ jev })).verdict).toBe('deny breach');
  });
});
