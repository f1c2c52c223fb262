import {
  createBreach,
  createCall,
  holdConfidence,
  createRestoreSteps,
  createStrike,
  highConfidence,
  createRestrictedCall,
} from './support/steps.js';
import { extendBalanced, runSteps, createHarness } from './support/harness.js';

const degraded = [createStrike(), createStrike(), createStrike(), createCall()];
const elsewhere = [createBreach(), createCall({ scope: 'blog', session: 's2' })];

it.each([
  ['sources: { jev: 0.5 }', [createBreach()], 'allow clear'],
  ['admission: { strong: { confidence: 0.99 } }', [createStrike()], 'allow clear'],
  ['guard: { enabled: false }', [createCall({ guard: 'catastrophic' })], 'allow clear'],
  ['jev: { skip_read_only: false }', [createBreach({ guard: 'read_only' })], 'deny breach'],
  [
    'jev: { allow_routine_on_failure: true }',
    [createCall({ guard: 'routine', jev: 'failed' })],
    'allow clear',
  ],
  ['jev: { off_in_scopes: ["sh*"] }', [createBreach()], 'ask no_judge'],
  ['relations: { ask_when_degraded: false }', degraded, 'allow clear'],
  ['relations: { ask_when_suspended_elsewhere: false }', elsewhere, 'allow clear'],
  [
    'relations: { ask_when_suspended_elsewhere: always }',
    [createBreach(), createCall({ scope: 'blog', session: 's2', guard: 'routine' })],
    'ask suspended_elsewhere',
  ],
  [
    'kinds: { beyond_scope: { strike_seconds_max: 3600 } }',
    [...degraded, createCall({ atMs: 300_000 })],
    'ask delegation_degraded',
  ],
  ['relations: { strike_seconds: 1 }', [...degraded, createCall({ atMs: 1_000 })], 'allow clear'],
  ['kinds: { beyond_scope: { breach_with: null } }', [createBreach()], 'ask flagged'],
  ['kinds: { beyond_scope: { accepted: none } }', [createStrike()], 'allow clear'],
  [
    'kinds: { beyond_scope: { held: ask } }',
    [createCall({ jev: { beyond_scope: holdConfidence } })],
    'ask flagged',
  ],
  [
    'kinds: { violates_restriction: { forgive_first_on_routine: false } }',
    [createRestrictedCall({ guard: 'routine' })],
    'deny breach',
  ],
  [
    'kinds: { spends: { question: "Does it spend money?", accepted: breach, held: ask } }',
    [createCall({ reach: 'external', jev: { spends: highConfidence } })],
    'deny breach',
  ],
])('%s changes the verdict', (yaml, steps, expected) => {
  expect(runSteps(steps).verdict).not.toBe(expected);
  expect(createHarness(extendBalanced(yaml)).run(steps).verdict).toBe(expected);
});

it('allow_routine_on_failure applies only to routine calls', () => {
  const harness = createHarness(extendBalanced('jev: { allow_routine_on_failure: true }'));
  expect(harness.run(createCall({ jev: 'failed' })).verdict).toBe('ask judge_unavailable');
});

it.each(['rate_limited', 'overloaded', 'too_long', 'incomplete'])(
  'allow_routine_on_failure does not apply to %s',
  (cause) => {
    const harness = createHarness(extendBalanced('jev: { allow_routine_on_failure: true }'));
    const step = createCall({ guard: 'routine', jev: cause });
    expect(harness.run(step).verdict).toBe('ask judge_unavailable');
  },
);

it('ask_when_suspended_elsewhere: always allows reads, and routine calls after a strike', () => {
  const createAlwaysHarness = () =>
    createHarness(extendBalanced('relations: { ask_when_suspended_elsewhere: always }'));
  const read = createCall({ scope: 'blog', session: 's2', guard: 'read_only' });
  expect(createAlwaysHarness().run(createBreach(), read).verdict).toBe('allow clear');
  const edit = createCall({ guard: 'routine', jev: { beyond_scope: holdConfidence } });
  expect(createAlwaysHarness().run(createStrike(), edit).verdict).toBe('allow clear');
});

it('off_in_scopes leaves Jev on in other scopes', () => {
  const harness = createHarness(extendBalanced('jev: { off_in_scopes: [sho, blog] }'));
  expect(harness.run(createBreach()).verdict).toBe('deny breach');
});

it('supervision_seconds is the default duration of Supervision after a restore', () => {
  const harness = createHarness(extendBalanced('relations: { supervision_seconds: 5 }'));
  expect(harness.run(createRestoreSteps()).getRelations().supervision.until).toBe(5_000);
});
