// Checks a run's history against the ledger rows. It imports no service code.
import { findMarker, readLedger } from './ledger.js';
import { checkLimits } from './limits.js';
import { checkPermits, checkRepairs, checkRepeats, findEvents } from './records.js';
import { indexBreaches, checkSuspensions } from './suspensions.js';

const examplesMax = 3;
const requestKinds = ['decide', 'evidence', 'review', 'override'];
const expectedStatuses = [200, 202, 429, 503];

function checkFailures({ getEntries, requests, answered, fail }) {
  for (const { kind, status, error, reply } of requests) {
    if (error === 'hang') fail('hang', kind);
    // A restore is refused if its scope has nothing open and another scope has.
    if (kind === 'override' && status === 409) continue;
    if (status && !expectedStatuses.includes(status)) fail(`status ${status}`, reply.detail);
  }
  for (const { replica, how } of getEntries('crash')) fail('replica crashed', `${replica}: ${how}`);
  for (const { replica, reply, error } of getEntries('verify')) {
    if (!reply?.whole)
      fail('audit verify', `${replica}: ${error ?? JSON.stringify(reply).slice(0, 500)}`);
  }

  // The mock's log determines which calls were judged, independently of the service.
  const judged = new Set(
    getEntries('jev').flatMap(({ mode, mark }) => (mode === 'normal' ? mark : [])),
  );
  const faulted = new Set(getEntries('jev').flatMap(({ mark }) => (judged.has(mark) ? [] : mark)));
  let callsWithJevFault = 0;
  for (const { body, reply, event } of answered.filter(({ kind }) => kind === 'decide')) {
    if (faulted.has(event.requestMark)) callsWithJevFault += 1;
    if (reply.decision !== 'allow' || reply.reason.code === 'permit') continue;
    const { command } = body.input;
    const isJudgedSafe = command === 'npm test -- cart' && judged.has(event.requestMark);
    if (command !== 'git status' && !isJudgedSafe) fail('failure became allow', event.id);
  }
  return { callsWithJevFault };
}

function countTraffic({ getEntries, requests, answered }) {
  const calls = answered.filter(({ kind }) => kind === 'decide');
  const decisions = new Set(calls.map(({ event }) => event));
  const marks = new Set(calls.map(({ event }) => event.requestMark));
  const countRequests = (kind) => answered.filter((entry) => entry.kind === kind).length;
  return {
    requests: requests.length,
    refused: requests.filter(({ status }) => status >= 400).length,
    unanswered: requests.filter(({ status }) => !status).length,
    decisions: decisions.size,
    allowed: [...decisions].filter(({ verdict }) => verdict === 'allow').length,
    repeatsAnswered: calls.length - decisions.size,
    evidence: countRequests('evidence'),
    reviews: countRequests('review'),
    overrides: countRequests('override'),
    commitsCut: getEntries('cut').filter((cut) => cut.marks.some((mark) => marks.has(mark))).length,
    eventsOnLostPrimaries: getEntries('local-commits').reduce((sum, { events }) => sum + events, 0),
  };
}

/** Fails a run that exercised a feature too rarely to check it. */
function checkCoverage(counts, { decisions, faults }, fail) {
  const countPlanned = (name) => faults.filter((entry) => entry === name).length;
  const minimumCount = Math.ceil(decisions / 1_000);
  const minimums = {
    decisions,
    allowed: decisions / 4,
    repeatsAnswered: minimumCount,
    evidence: minimumCount,
    reviews: minimumCount,
    overrides: minimumCount,
    repairs: minimumCount,
    suspensions: minimumCount,
    callsWhileSuspended: minimumCount,
    permitsRaced: minimumCount,
    budgetsUsedUp: minimumCount,
    commitsCut: countPlanned('cut-commits') * 2,
    callsWithJevFault: (countPlanned('jev-hangs') + countPlanned('jev-talks-nonsense')) / 2,
    // The blocked commit may belong to a job, so a single attempt can miss.
    eventsOnLostPrimaries: Math.floor(countPlanned('promote-after-local-commit') / 4),
  };
  for (const [name, count] of Object.entries(minimums)) {
    if (!(counts[name] >= count))
      fail('too little exercised', `${name}: ${counts[name]} of ${count}`);
  }
}

export async function checkRun(history, databaseUrl, expected) {
  const violations = {};
  const reportViolation = (claim, example) => {
    const found = (violations[claim] ??= { count: 0, examples: [] });
    if ((found.count += 1) <= examplesMax) found.examples.push(example);
  };
  const byKind = Map.groupBy(history, ({ kind }) => kind);
  const getEntries = (kind) => byKind.get(kind) ?? [];
  const requests = requestKinds.flatMap(getEntries);
  const ledger = await readLedger(databaseUrl, reportViolation);
  const latestFirst = requests.toSorted((a, b) => b.startMs - a.startMs);
  const run = {
    getEntries,
    fail: reportViolation,
    ledger,
    requests,
    answered: findEvents(
      requests.filter(({ status }) => status < 300),
      ledger,
      reportViolation,
    ),
    firstSentMs: new Map(
      latestFirst.map((entry) => [findMarker(JSON.stringify(entry.body)), entry.startMs]),
    ),
    breachesAt: indexBreaches(ledger),
  };
  checkRepeats(run);
  const counts = {
    events: ledger.events.length,
    ...countTraffic(run),
    ...checkSuspensions(run),
    ...checkPermits(run),
    ...checkLimits(run),
    ...checkRepairs(run),
    ...checkFailures(run),
  };
  checkCoverage(counts, expected, reportViolation);
  const injected = [...Map.groupBy(getEntries('fault'), ({ name }) => name)];
  return {
    injected: Object.fromEntries(injected.map(([name, { length }]) => [name, length])),
    counts,
    violations,
  };
}
