import assert from 'node:assert/strict';
import { findInvalidationReason, buildDecisionHistory, getFactsAt, record } from '#kernel';
import { createPropertyTest } from './support/histories.js';

const permissiveness = { allow: 2, ask: 1, deny: 0 };
const filterCallSteps = ({ records }) => records.filter(({ step }) => step.type === 'call');

describe.each(['balanced', 'r2r'])('under %s', (name) => {
  const testProperty = createPropertyTest(name);

  testProperty(
    'a permit is used once, before it expires, by the approved call',
    ({ events }, countCase) => {
      const permitUses = events.filter(({ reason }) => reason === 'permit');
      for (const { causes, digest, at, mark } of permitUses) {
        countCase();
        const review = events.find(({ id }) => id === causes[0]);
        assert.equal(events.find(({ id }) => id === review.about).digest, digest);
        assert.deepEqual(
          [review.verdict, at < review.at + 600_000, mark],
          ['approve', true, undefined],
        );
      }
      assert.equal(new Set(permitUses.map(({ causes }) => causes[0])).size, permitUses.length);
    },
  );

  testProperty('a delegation never makes a verdict more permissive', (harness, countCase) => {
    for (const { before, command, context, events } of filterCallSteps(harness)) {
      if (before.facts.delegations.length === 0) continue;
      countCase();
      const unbound = { ...before, facts: { ...before.facts, delegations: [] } };
      const withoutDelegation = record(unbound, command, context).events.at(-1);
      assert.ok(permissiveness[events.at(-1).verdict] <= permissiveness[withoutDelegation.verdict]);
    }
  });

  testProperty("a parent's delegation never lifts an operator's limit", (harness, countCase) => {
    for (const { before, command, context, events } of filterCallSteps(harness)) {
      const { reason, causes } = events.at(-1);
      const isByOperator = (id) => !harness.events.find((event) => event.id === id).parent;
      if (reason !== 'outside_limits' || !causes.some(isByOperator)) continue;
      countCase();
      const { agent_id } = command;
      const wildcardDelegation = {
        type: 'delegation',
        id: 'all',
        agent_id,
        parent: 'coder',
        tools: ['*'],
        by: { name: 'coder' },
      };
      const widened = record(before, wildcardDelegation, context).state;
      assert.equal(record(widened, command, context).events.at(-1).verdict, 'deny');
    }
  });

  testProperty('shadow mode changes no relation', ({ records }, countCase) => {
    for (const { before, after, nowMs, events } of records) {
      if (!events.at(-1)?.shadow || nowMs < before.at) continue;
      if (events.at(-1).shadow.mark) countCase();
      const omitShadow = (facts) => ({ ...facts, shadow: undefined });
      assert.deepEqual(omitShadow(after.facts), omitShadow(getFactsAt(before.facts, nowMs)));
      assert.deepEqual(events.at(-1).transitions, []);
    }
  });

  testProperty(
    'shadow mode excludes catastrophic calls and suspended or revoked agents',
    (harness, countCase) => {
      for (const { before, step, context, events } of filterCallSteps(harness)) {
        const { breaches, revocations } = before.facts;
        if (step.guard !== 'catastrophic' && breaches.length + revocations.length === 0) continue;
        if (context.globalState.shadows.length > 0) countCase();
        assert.notEqual(events.at(-1).reason, 'shadow');
      }
    },
  );

  testProperty('a tally with scopes changes no event in another scope', (harness, countCase) => {
    for (const { before, command, context, events } of harness.records) {
      const { scope, evidence } = events.at(-1) ?? {};
      const { globalState } = context;
      const tallies = globalState.tallies.filter(({ scopes }) => scopes?.includes(scope) ?? true);
      if (!evidence || tallies.length === globalState.tallies.length) continue;
      countCase();
      const filtered = { ...context, globalState: { ...globalState, tallies } };
      assert.deepEqual(record(before, command, filtered).events, events);
    }
  });

  testProperty(
    'measured reliability never turns an ask or a deny into an allow',
    (harness, countCase) => {
      for (const { before, command, context, events } of filterCallSteps(harness)) {
        const { verdict, evidence } = events.at(-1);
        if (verdict !== 'allow' || !evidence.some((item) => item.configured_ppm)) continue;
        countCase();
        const unmeasured = { ...context, globalState: { ...context.globalState, tallies: [] } };
        assert.equal(record(before, command, unmeasured).events.at(-1).verdict, 'allow');
      }
    },
  );
});

describe('under balanced', () => {
  const testProperty = createPropertyTest('balanced');

  testProperty('no tally lowers a built-in catastrophic rule', (harness, countCase) => {
    for (const { step, context, events } of filterCallSteps(harness)) {
      const { reason, mark } = events.at(-1);
      if (step.guard !== 'catastrophic' || !step.rules.includes('push') || reason === 'permit')
        continue;
      if (context.globalState.tallies.some(({ rule }) => rule === 'push')) countCase();
      assert.equal(mark?.type, 'breach');
    }
  });

  testProperty('accepted evidence invalidates an unreviewed allow', (harness, countCase) => {
    for (const { after, nowMs, events } of harness.records) {
      const { type, about, seq, evidence, shadow } = events.at(-1) ?? {};
      if (type !== 'evidence' || !about || shadow || evidence[0].admission !== 'accept') continue;
      const history = buildDecisionHistory(
        harness.events.filter((each) => [each.id, each.about].includes(about) && each.seq <= seq),
      );
      const { decision, review } = history;
      const isRepaired = after.facts.lastRepairs.some((last) => last.seq > decision.seq);
      if (decision.reason !== 'clear' || review || isRepaired) continue;
      countCase();
      assert.match(findInvalidationReason(after.facts, history, nowMs), /flagged|standing_changed/);
    }
  });
});
