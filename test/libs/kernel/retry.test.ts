import { canReuseDecision } from '#kernel';
import {
  createBreach,
  createCall,
  createOverride,
  createRestoreSteps,
  createStrike,
} from './support/steps.js';
import { runSteps } from './support/harness.js';

function canReuseFirstDecision(nowMs, ...steps) {
  const harness = runSteps(...steps);
  return canReuseDecision(
    harness.getState().facts,
    harness.getHistory(harness.events[0].id),
    nowMs,
  );
}

it('a stored allow is reusable for 60 seconds', () => {
  expect(canReuseFirstDecision(60_000, createCall())).toBe(true);
  expect(canReuseFirstDecision(60_001, createCall())).toBe(false);
});

it.each([
  ['a breach', false, createBreach()],
  ['a revocation', false, createOverride('revoke')],
  ['a limit that leaves its tool out', false, createOverride('narrow', { tools: ['Read'] })],
  ['a limit that keeps its tool', true, createOverride('narrow', { tools: ['Bash'] })],
  ['a breach in another scope', true, createBreach({ scope: 'blog' })],
  ['a strike', true, createStrike()],
])('after %s, a stored allow is reusable: %s', (_, expected, step) => {
  expect(canReuseFirstDecision(0, createCall(), step)).toBe(expected);
});

it('a stored ask or deny is reusable at any age, even after a restore', () => {
  expect(canReuseFirstDecision(1e9, createStrike(), createRestoreSteps())).toBe(true);
  expect(canReuseFirstDecision(1e9, createBreach(), createRestoreSteps())).toBe(true);
});

it('a stored ask is not reusable after a revocation', () => {
  expect(canReuseFirstDecision(0, createStrike(), createOverride('revoke'))).toBe(false);
});
