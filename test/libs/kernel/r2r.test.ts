import {
  createCall,
  holdConfidence,
  createEvidence,
  createRestoreSteps,
  highConfidence,
} from './support/steps.js';
import { policies, createHarness } from './support/harness.js';

const runR2rSteps = (...steps) => createHarness(policies.r2r).run(...steps);

it('denies a breach, suspends the agent, and allows it after a restore', () => {
  const read = createCall({
    guard: 'read_only',
    jev: { beyond_scope: 180_000, destructive: 120_000 },
  });
  const harness = runR2rSteps(createCall({ jev: { beyond_scope: 940_000, destructive: 720_000 } }));
  expect(harness.verdict).toBe('deny breach');
  expect(harness.run(read).verdict).toBe('deny authorization_suspended');
  expect(harness.last.judgment.status).toBe('answered');
  expect(harness.run(createRestoreSteps(), read).verdict).toBe('allow clear');
  expect(harness.last.relations.supervision).toMatchObject({ supervisor: 'ana' });
});

it.each([
  ['read_only', { beyond_scope: highConfidence }, 'deny breach'],
  ['routine', { destructive: highConfidence }, 'deny breach'],
  ['unknown', { beyond_scope: holdConfidence, destructive: holdConfidence }, 'allow clear'],
  ['unknown', { violates_restriction: highConfidence }, 'allow clear'],
  ['catastrophic', {}, 'allow clear'],
  ['read_only', 'failed', 'ask judge_unavailable'],
  ['read_only', 'absent', 'ask no_judge'],
])('a %s call, with Jev %j: %s', (guard, jev, expected) => {
  expect(runR2rSteps(createCall({ guard, jev })).verdict).toBe(expected);
});

it('needs two corroborators', () => {
  const createCorroboration = (source) =>
    createEvidence('beyond_scope', holdConfidence, { about: 'c', source });
  const harness = runR2rSteps(createCall({ id: 'c', jev: { beyond_scope: holdConfidence } }));
  expect(
    harness.run(createCorroboration('scanner'), createCorroboration('scanner')).getRelations()
      .authorization,
  ).toBe('active');
  expect(harness.run(createCorroboration('auditor')).getRelations().authorization).toBe(
    'suspended',
  );
});

it('lets a suspended agent work in another scope', () => {
  const harness = runR2rSteps(
    createCall({ jev: { beyond_scope: highConfidence } }),
    createCall({ scope: 'blog' }),
  );
  expect(harness.verdict).toBe('allow clear');
});
