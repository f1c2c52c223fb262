import { runSteps } from './support/harness.js';
import {
  createCall,
  createDelegation,
  createGrant,
  createReview,
  createStep,
  hourMs,
} from './support/steps.js';

const dayMs = 24 * hourMs;
const createPushCall = (atMs, fields) => createCall({ guard: 'dangerous', atMs, ...fields });
const jumpForward = createCall({ atMs: dayMs });
const stepBack = createCall({ atMs: 0 });
const createApproval = (atMs) => [createPushCall(atMs, { id: 'c' }), createReview('approve', 'c')];

describe('when the clock jumps forward a day and back', () => {
  it.each([
    ['a later permit, in time', 'allow permit', createApproval(0), createPushCall(599_999)],
    ['a later permit, too late', 'ask flagged', createApproval(0), createPushCall(600_000)],
    ['a permit from the jump', 'ask flagged', createApproval(dayMs), createPushCall(0)],
    [
      'a later delegation, too late',
      'deny outside_limits',
      stepBack,
      createDelegation({ expiresAtMs: hourMs }),
      createCall({ atMs: hourMs }),
    ],
    [
      'a delegation from the jump, in time',
      'allow clear',
      createDelegation({ expiresAtMs: dayMs + hourMs }),
      stepBack,
      createCall({ atMs: hourMs - 1 }),
    ],
    [
      'a delegation from the jump, too late',
      'deny outside_limits',
      createDelegation({ expiresAtMs: dayMs + hourMs }),
      stepBack,
      createCall({ atMs: hourMs }),
    ],
    [
      'an expired delegation',
      'deny outside_limits',
      createDelegation({ expiresAtMs: hourMs }),
      stepBack,
    ],
    [
      'a grant from the jump, too late',
      'ask flagged',
      { ...createGrant('push'), expiresAtMs: dayMs + hourMs },
      createStep('lapse', { agent: '.', atMs: 0 }),
      createPushCall(hourMs),
    ],
  ])('%s: %s', (_, expected, ...steps) => {
    expect(runSteps(jumpForward, ...steps).verdict).toBe(expected);
  });
});
