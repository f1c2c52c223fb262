import { checkLimits } from '../../../bench/faults/checker/limits.js';
import {
  checkPermits,
  checkRepairs,
  checkRepeats,
  findEvents,
} from '../../../bench/faults/checker/records.js';

const text = JSON.stringify({ input: { command: 'git push --force' } });
const asked = {
  id: 'asked',
  type: 'decision',
  seq: 1,
  verdict: 'ask',
  reason: 'review',
  requestMark: 'mark-1',
  text,
};
const review = { id: 'review', type: 'review', seq: 2, about: 'asked', verdict: 'approve' };
const spend = { id: 'spend', type: 'decision', seq: 3, reason: 'permit', causes: ['review'], text };
const restore = { id: 'restore', type: 'override', seq: 4, action: 'restore' };
const repair = { id: 'repair', type: 'repair', seq: 5, about: 'restore' };
const validEvents = [asked, review, spend, restore, repair];
const request = {
  kind: 'decide',
  body: { call_id: 'mark-1', ...JSON.parse(text) },
  reply: { decision_id: 'asked', decision: 'ask', reason: { code: 'review' }, state_version: 1 },
};

function findViolations(events) {
  const violations = [];
  const reportViolation = (claim) => violations.push(claim);
  const byId = new Map(events.map((event) => [event.id, event]));
  const byAbout = new Map(events.map(({ id }) => [id, events.filter(({ about }) => about === id)]));
  const ledger = { events, byId, byAbout };
  const run = {
    ledger,
    fail: reportViolation,
    answered: findEvents([request], ledger, reportViolation),
  };
  for (const check of [checkRepeats, checkPermits, checkRepairs]) check(run);
  return violations;
}

it('reports no violation for a valid ledger', () =>
  expect(findViolations(validEvents)).toEqual([]));

it.each([
  ['lost', [restore, repair]],
  ['reply differs from the ledger', [{ ...asked, verdict: 'allow' }]],
  ['recorded twice', [asked, { ...asked, id: 'again', seq: 2 }]],
  ['permit spent twice', [...validEvents, { ...spend, id: 'again', seq: 6 }]],
  ['permit never issued', [asked, spend]],
  ['repair not applied once', [asked, restore]],
  ['repair not applied once', [...validEvents, { ...repair, id: 'again', seq: 6 }]],
])('reports the violation: %s', (claim, events) => expect(findViolations(events)).toEqual([claim]));

it.each([
  [[], ['a 6 allow', 'a 6 allow', 'b 4 allow', 'c 1 deny']],
  [['limit exceeded'], ['a 6 allow', 'b 5 allow']],
  [['stopped under the limit'], ['a 6 allow', 'b 4 deny']],
])('reports %j for the spends %j', (expected, spends) => {
  const events = spends.map((spend) => {
    const [requestMark, amount, verdict] = spend.split(' ');
    const text = JSON.stringify({ input: { amount: Number(amount) } });
    const reason = verdict === 'deny' ? 'rule' : 'clear';
    return {
      type: 'decision',
      root: 'agent',
      principal: 'budget',
      requestMark,
      text,
      verdict,
      reason,
    };
  });
  const violations = [];
  checkLimits({ ledger: { events }, fail: (claim) => violations.push(claim) });
  expect(violations).toEqual(expected);
});
