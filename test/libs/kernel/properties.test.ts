import assert from 'node:assert/strict';
import {
  canReuseDecision,
  computeDueAt,
  evolve,
  getFactsAt,
  fold,
  record,
  computeRelations,
  getRootAgentId,
} from '#kernel';
import { createPropertyTest, origins } from './support/histories.js';
import { hourMs, createStep } from './support/steps.js';
import { createHarness } from './support/harness.js';

const roots = ['coder', 'coder2'];
const permissiveness = { allow: 2, ask: 1, deny: 0 };

const isBreach = (event) => event.mark?.type === 'breach' || event.action === 'suspend';
const filterDecisions = (events) => events.filter(({ type }) => type === 'decision');

const computeRelationsAt = (facts, { agent, session, scope }) =>
  computeRelations(facts, { agent_id: agent, session_id: session, scope });

/** The breaches that no later repair or approval closed, computed from the events alone. */
function listUnrepairedBreaches(ledger) {
  const overrides = ledger
    .filter(({ type }) => type === 'repair')
    .map(({ about }) => ledger.find(({ id }) => id === about));
  return ledger
    .filter(isBreach)
    .filter(
      ({ id, about = id, seq }) =>
        !ledger.slice(seq).some((later) => later.about === about && later.verdict === 'approve'),
    )
    .filter(
      ({ scope, seq }) =>
        !overrides.some((override) => override.scope === scope && override.seq > seq),
    );
}

/** Computes relations from the recorded transitions alone. */
function foldTransitions(transitions, { agent, session, scope }) {
  const findLatestState = (relation, subject, name) =>
    transitions.findLast((each) => each.relation === relation && each[subject] === name)?.to;
  const lineage = agent.split('/').map((_, depth, names) => names.slice(0, depth + 1).join('/'));
  const isRevoked = lineage.some(
    (path) => findLatestState('delegation', 'agent_id', path) === 'revoked',
  );
  return {
    trust: findLatestState('trust') ?? 'active',
    delegation: isRevoked
      ? 'revoked'
      : (findLatestState('delegation', 'session_id', session) ?? 'active'),
    authorization: findLatestState('authorization', 'scope', scope) ?? 'active',
    supervision: findLatestState('supervision', 'scope', scope) ?? 'none',
  };
}

describe.each(['balanced', 'r2r'])('under %s', (name) => {
  const testProperty = createPropertyTest(name);

  testProperty(
    'no call is allowed after a suspension without a repair or a later permit',
    (harness, countCase) => {
      for (const { agent_id, seq, scope, verdict, reason, causes } of filterDecisions(
        harness.events,
      )) {
        const ledger = harness.listEvents(agent_id).slice(0, seq);
        const last = listUnrepairedBreaches(ledger).findLast((breach) => breach.scope === scope);
        if (!last) continue;
        countCase();
        if (reason === 'permit')
          assert.ok(ledger.find(({ id }) => id === causes[0]).seq > last.seq);
        else assert.equal(verdict, 'deny');
      }
    },
  );

  testProperty('time alone never closes a breach', (harness, countCase) => {
    const { breaches } = harness.getState().facts;
    if (breaches.length > 0) countCase();
    harness.run(createStep('lapse', { atMs: harness.getState().at + 100_000 * hourMs }));
    assert.deepEqual(harness.getState().facts.breaches, breaches);
  });

  testProperty('a restore never closes a newer breach', (harness, countCase) => {
    for (const { before, after, step } of harness.records.filter((t) => t.step.type === 'repair')) {
      const [override] = before.facts.pendingRepairs;
      for (const breach of before.facts.breaches.filter(({ seq }) => seq > override?.seq)) {
        countCase();
        assert.ok(after.facts.breaches.includes(breach), step.id);
      }
    }
  });

  testProperty('a Hold alone changes no relation', (harness, countCase) => {
    for (const event of harness.events.filter(({ evidence }) => evidence)) {
      const history = harness.events.filter(({ id, about }) =>
        [id, about].includes(event.about ?? event.id),
      );
      const admissions = history
        .filter(({ seq }) => seq <= event.seq)
        .flatMap(({ evidence = [], settled = [] }) => [...evidence, ...settled])
        .map(({ admission }) => admission);
      if (!admissions.includes('hold') || admissions.includes('accept')) continue;
      countCase();
      assert.deepEqual([event.mark, event.transitions], [undefined, []]);
    }
  });

  testProperty('no failure becomes allow', (harness, countCase) => {
    for (const { judgment, verdict, shadow } of filterDecisions(harness.events)) {
      if (judgment.status !== 'failed') continue;
      countCase();
      assert.notEqual(shadow?.verdict ?? verdict, 'allow');
    }
  });

  testProperty(
    'a sub-agent never gets a more permissive verdict than its parent',
    (harness, countCase) => {
      for (const { before, command, context, events } of harness.records) {
        if (command.type !== 'call') continue;
        countCase();
        const asChild = { ...command, agent_id: `${command.agent_id}/new` };
        const child = record(before, asChild, context).events.at(-1);
        assert.ok(permissiveness[child.verdict] <= permissiveness[events.at(-1).verdict]);
      }
    },
  );

  testProperty(
    'event times follow the clock, and absorb a skew of up to 60 s',
    (harness, countCase) => {
      for (const { step, events, before } of harness.records) {
        for (const event of events) {
          const previous = harness.listEvents(event.agent_id)[event.seq - 2];
          if (step.atMs < previous?.at) countCase();
          const isReset = before.at - step.atMs > 60_000;
          assert.equal(event.at, isReset ? step.atMs : Math.max(step.atMs, before.at));
          assert.equal(event.at < previous?.at, event.type === 'clock_reset');
          assert.equal(event.seq, (previous?.seq ?? 0) + 1);
        }
      }
    },
  );

  testProperty('a clock reset neither extends nor revives a timed fact', (harness, countCase) => {
    const listLifetimes = ({ facts, at }) =>
      [facts.strikes, facts.supervisions, facts.refusals, facts.delegations, facts.shadow.strikes]
        .flat()
        .concat(facts.regime?.grants ?? [])
        .filter(({ until }) => until > at)
        .map(({ id, until }) => [id, until - at]);
    for (const { before, events } of harness.records) {
      if (events[0]?.type !== 'clock_reset') continue;
      if (listLifetimes(before).length > 0) countCase();
      const after = evolve(before, events[0]);
      assert.deepEqual(listLifetimes(after), listLifetimes(before));
      assert.deepEqual([after.facts.permits, after.facts.breaches], [[], before.facts.breaches]);
    }
  });

  testProperty('the fold of the stored events is the live state', (harness, countCase) => {
    for (const { step, after } of harness.records) {
      countCase();
      const stored = JSON.stringify(harness.listEvents(step.agent).slice(0, after.version));
      assert.equal(JSON.stringify(fold(JSON.parse(stored))), JSON.stringify(after));
      assert.deepEqual(JSON.parse(JSON.stringify(after)), after);
    }
  });

  testProperty('the same commands give the same bytes', (harness, countCase) => {
    countCase();
    const bytes = JSON.stringify(harness.events);
    const again = createHarness(harness.policy).run(harness.records.map(({ step }) => step));
    assert.equal(JSON.stringify(again.events), bytes);
    // A batch is folded again after a conflict, so `record` must not mutate its inputs.
    const refolded = harness.records.flatMap((t) => record(t.before, t.command, t.context).events);
    assert.equal(JSON.stringify(refolded), bytes);
  });

  testProperty('the transitions account for every change of relations', (harness, countCase) => {
    for (const { step, after } of harness.records) {
      const ledger = harness.listEvents(step.agent).slice(0, after.version);
      const transitions = ledger.flatMap((event) => event.transitions);
      if (transitions.length > 0) countCase();
      for (const origin of origins.filter(
        ({ agent }) => getRootAgentId(agent) === getRootAgentId(step.agent),
      )) {
        const live = computeRelationsAt(after.facts, origin);
        const supervision = live.supervision ? 'supervised' : 'none';
        assert.deepEqual(foldTransitions(transitions, origin), { ...live, supervision });
      }
    }
  });

  testProperty('an expiry job that is late or lost changes no decision', (harness, countCase) => {
    // The size of a clock reset depends on the last event, which may be a job's.
    const resetIndex = harness.records.findIndex(({ before, nowMs }) => nowMs < before.at);
    const records = resetIndex === -1 ? harness.records : harness.records.slice(0, resetIndex);
    const onTime = records.map(({ step, nowMs }) => ({ ...step, atMs: nowMs }));
    const kept = onTime.filter(({ type }) => type !== 'lapse' && type !== 'expire_holds');
    if (kept.length < onTime.length) countCase();
    const listResults = ({ events }) => filterDecisions(events).map((d) => [d.reason, d.relations]);
    assert.deepEqual(
      listResults(createHarness(harness.policy).run(kept)),
      listResults({ events: records.flatMap(({ events }) => events) }),
    );
  });

  testProperty('a repeated job records nothing', (harness, countCase) => {
    const jobs = roots.flatMap((agent) => [
      ...harness.getState(agent).facts.pendingRepairs.map(() => createStep('repair', { agent })),
      createStep('lapse', { agent }),
      ...filterDecisions(harness.listEvents(agent)).map((d) =>
        createStep('expire_holds', { agent, about: d.id }),
      ),
    ]);
    const countBefore = harness.events.length;
    const countAfter = harness.run(createStep('lapse', { atMs: 10_000 * hourMs }), jobs).events
      .length;
    if (countAfter > countBefore) countCase();
    assert.equal(harness.run(jobs).events.length, countAfter);
  });

  testProperty('a job is due exactly when it has work', (harness, countCase) => {
    for (const { after, step, context } of harness.records) {
      const hasWorkAt = (now) =>
        ['repair', 'lapse'].some((type) => {
          const command = { type, id: 'job', agent_id: step.agent };
          return record(after, command, { ...context, now }).events.length > 0;
        });
      const due = computeDueAt(after);
      assert.equal(hasWorkAt(due ?? 10_000 * hourMs), due !== null);
      if (due === null || due === after.at) continue;
      countCase();
      assert.ok(!hasWorkAt(due - 1));
    }
  });

  testProperty(
    'a stored allow is reusable only while fresh and not denied by the state',
    (harness, countCase) => {
      const denialReasons = ['revoked', 'outside_limits', 'authorization_suspended'];
      for (const [n, { command, events }] of harness.records.entries()) {
        const decision = events.at(-1);
        if (decision?.verdict !== 'allow') continue;
        for (const { step, after, nowMs, context } of harness.records.slice(n)) {
          if (getRootAgentId(step.agent) !== getRootAgentId(command.agent_id)) continue;
          const isRefused = denialReasons.includes(
            record(after, { ...command, digest: undefined }, context).events.at(-1).reason,
          );
          const isFresh = nowMs >= decision.at && nowMs - decision.at <= 60_000;
          if (isFresh && isRefused) countCase();
          const holds = canReuseDecision(
            getFactsAt(after.facts, nowMs),
            { decision, outcomes: [] },
            nowMs,
          );
          assert.equal(holds, isFresh && !isRefused);
        }
      }
    },
  );
});
