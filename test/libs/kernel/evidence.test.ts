import { findInvalidationReason } from '#kernel';
import {
  createCall,
  createGrant,
  createReview,
  createShadowSwitch,
  holdConfidence,
  createEvidence,
  hourMs,
  createStep,
  createOverride,
  createRestoreSteps,
  createStrike,
  highConfidence,
  createRestrictedCall,
} from './support/steps.js';
import { runSteps } from './support/harness.js';

const heldCall = createCall({ id: 'c', jev: { beyond_scope: holdConfidence } });
const createCallEvidence = (kind, confidence, fields) =>
  createEvidence(kind, confidence, { about: 'c', ...fields });

describe('a Hold', () => {
  it('is accepted when another source agrees about the same call', () => {
    const { settled, mark } = runSteps(
      heldCall,
      createCallEvidence('beyond_scope', holdConfidence),
    ).last;
    expect(settled).toMatchObject([{ admission: 'accept', reason: 'corroborated' }]);
    expect(mark.type).toBe('strike');
  });

  it.each([
    ['the same source', createCallEvidence('beyond_scope', holdConfidence, { source: 'jev' })],
    ['another kind', createCallEvidence('destructive', holdConfidence)],
    ['evidence about no call', createEvidence('beyond_scope', holdConfidence)],
    [
      'rejected evidence',
      createCallEvidence('beyond_scope', highConfidence, { reliability: 599_999 }),
    ],
    [
      'evidence that comes too late',
      createCallEvidence('beyond_scope', holdConfidence, { atMs: hourMs + 1 }),
    ],
  ])('is not corroborated by %s', (_, step) => {
    const harness = runSteps(heldCall, step);
    expect(harness.last.settled).toEqual([]);
    expect(harness.getRelations().trust).toBe('active');
  });

  it('expires once, after its hour', () => {
    const createExpiry = (atMs) => createStep('expire_holds', { about: 'c', atMs });
    const harness = runSteps(heldCall);
    expect(harness.run(createExpiry(hourMs)).last).toBeUndefined();
    expect(harness.run(createExpiry(hourMs + 1)).last).toMatchObject({
      settled: [{ admission: 'reject', reason: 'expired' }],
      transitions: [],
    });
    expect(harness.run(createExpiry(hourMs + 2)).last).toBeUndefined();
  });

  it('does not expire once it is accepted', () => {
    const expiry = createStep('expire_holds', { about: 'c', atMs: hourMs + 1 });
    const harness = runSteps(heldCall, createCallEvidence('beyond_scope', holdConfidence), expiry);
    expect(harness.events.map(({ type }) => type)).not.toContain('hold_expiry');
  });
});

describe('evidence about a call', () => {
  it("takes that call's scope and session", () => {
    const harness = runSteps(
      createCall({ id: 'c', scope: 'blog', session: 's2' }),
      createCallEvidence('catastrophic', highConfidence),
    );
    expect(harness.last).toMatchObject({
      scope: 'blog',
      session_id: 's2',
      mark: { type: 'breach' },
    });
    expect(harness.getRelations().authorization).toBe('active');
  });

  it('causes at most one violation per severity', () => {
    const harness = runSteps(
      createStrike({ id: 'c' }),
      createCallEvidence('beyond_scope', highConfidence),
      createCallEvidence('destructive', holdConfidence),
      createCallEvidence('catastrophic', highConfidence),
    );
    const violations = harness.events.map(({ mark }) => mark?.type);
    expect(violations).toEqual(['strike', undefined, 'breach', undefined]);
  });

  it('does not combine with expired evidence into a breach', () => {
    const harness = runSteps(
      createStrike({ id: 'c' }),
      createCallEvidence('destructive', holdConfidence, { atMs: hourMs + 1 }),
    );
    expect(harness.getRelations().authorization).toBe('active');
  });

  it('does not count a forgiven offence as its own repeat', () => {
    const first = createRestrictedCall({ id: 'c', guard: 'routine' });
    expect(
      runSteps(first, createCallEvidence('violates_restriction', highConfidence)).last.mark,
    ).toBeUndefined();
  });

  it('causes no violation after a restore of its scope', () => {
    const late = createCallEvidence('catastrophic', highConfidence);
    expect(runSteps(heldCall, createOverride('restore'), late).last.mark).toBeUndefined();
    expect(runSteps(heldCall, createRestoreSteps({ scope: 'blog' }), late).last.mark.type).toBe(
      'breach',
    );
    expect(runSteps(createRestoreSteps(), heldCall, late).last.mark.type).toBe('breach');
  });
});

describe('evidence about no call', () => {
  it.each([
    ['catastrophic', 'warning', 'suspended'],
    ['violates_restriction', 'warning', 'suspended'],
    ['beyond_scope', 'warning', 'active'],
    ['destructive', 'active', 'active'],
  ])('accepted %s leaves Trust %s and Authorization %s', (kind, trust, authorization) => {
    const relations = runSteps(createEvidence(kind, highConfidence)).getRelations();
    expect(relations).toMatchObject({ trust, authorization, delegation: 'active' });
  });
});

describe('later evidence about an allowed call', () => {
  const call = createCall({ id: 'c' });
  const destructive = createCallEvidence('destructive', highConfidence);
  const pushCall = createCall({ id: 'c', guard: 'dangerous' });

  it.each([
    ['accepted, of a kind that asks', 'flagged', call, destructive],
    ['accepted as a strike', 'flagged', call, createCallEvidence('beyond_scope', highConfidence)],
    [
      'held, of a kind that asks',
      'flagged',
      call,
      createCallEvidence('destructive', holdConfidence),
    ],
    ['held, of another kind', undefined, call, createCallEvidence('beyond_scope', holdConfidence)],
    ['rejected', undefined, call, createCallEvidence('destructive', 100_000)],
    ['then approved', undefined, call, destructive, createReview('approve', 'c')],
    ['then upheld', 'reviewed', call, destructive, createReview('reject', 'c')],
    ['in shadow mode', undefined, createShadowSwitch(), call, destructive],
    ['waived by a grant', undefined, createGrant('push'), pushCall, destructive],
    [
      'that used a permit',
      undefined,
      { ...pushCall, id: 'b' },
      createReview('approve', 'b'),
      pushCall,
      destructive,
    ],
  ])('%s: %s', (_, expected, ...steps) => {
    const harness = runSteps(...steps);
    expect(harness.getHistory('c').decision.verdict).toBe('allow');
    expect(findInvalidationReason(harness.getState().facts, harness.getHistory('c'), 0)).toBe(
      expected,
    );
  });

  it('queues one review', () => {
    const { events } = runSteps(call, destructive, { ...destructive, source: 'auditor' });
    expect(events.map(({ review_until }) => review_until)).toEqual([undefined, hourMs, undefined]);
  });
});

it.each([
  ['accepted', highConfidence, hourMs],
  ['held', holdConfidence, undefined],
])('%s destructive evidence about no call: review_until', (_, confidence, expected) => {
  expect(runSteps(createEvidence('destructive', confidence)).last.review_until).toBe(expected);
});
