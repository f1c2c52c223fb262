import { findMarker } from './ledger.js';
import { isSuspendedFor } from './suspensions.js';

const allowTtlMs = 60_000;
const getCommand = ({ text }) => JSON.parse(text).input.command;

/** Pairs each acknowledged request with its event, which must match the reply. */
export function findEvents(acknowledged, { events, byId }, fail) {
  const reports = events.filter(({ type }) => type === 'evidence');
  const byEvidenceId = new Map(reports.map((event) => [event.evidence[0].id, event]));
  return acknowledged.flatMap((request) => {
    const { kind, body, reply } = request;
    const id = kind === 'decide' ? reply.decision_id : reply.id;
    const event = (kind === 'evidence' ? byEvidenceId : byId).get(id);
    if (!event) {
      fail('lost', `${kind} ${id} for ${body.agent_id ?? request.path}`);
      return [];
    }
    const isOwn = event.requestMark === findMarker(JSON.stringify(body));
    const isConsistent = {
      decide: () =>
        isOwn &&
        event.verdict === reply.decision &&
        event.reason === reply.reason.code &&
        event.seq === reply.state_version,
      override: () => isOwn && event.action === body.action && event.scope === body.scope,
      evidence: () => isOwn && event.evidence[0].admission === reply.admission,
      // A repeated verdict returns the first reviewer's event.
      review: () => request.path.endsWith(event.about) && event.verdict === body.verdict,
    }[kind]();
    if (!isConsistent) fail('reply differs from the ledger', `${kind} ${id}`);
    return [{ ...request, event }];
  });
}

/** A request has one event, unless the API specifies that its retry is re-evaluated. */
export function checkRepeats({ ledger, breachesAt, fail }) {
  const isReevaluated = (earlier, later) => {
    if (earlier.type !== 'decision' || !earlier.retry) return false;
    const isReview = ({ type, seq }) => type === 'review' && seq < later.seq;
    if (ledger.byAbout.get(earlier.id)?.some(isReview)) return true;
    if (earlier.verdict === 'deny') return false;
    return isSuspendedFor(breachesAt, later) || later.at - earlier.at > allowTtlMs;
  };
  const marked = ledger.events.filter(({ requestMark }) => requestMark);
  for (const [mark, events] of Map.groupBy(marked, ({ requestMark }) => requestMark)) {
    const isExplained = events
      .slice(1)
      .every((later, index) => isReevaluated(events[index], later));
    if (!isExplained) fail('recorded twice', `${mark}: ${events.map(({ id }) => id).join(', ')}`);
  }
}

export function checkPermits({ answered, ledger, fail }) {
  const spends = ledger.events.filter(({ reason }) => reason === 'permit');
  // Each scenario has a unique command and approves it once.
  for (const [command, commandSpends] of Map.groupBy(spends, getCommand)) {
    if (commandSpends.length > 1) fail('permit spent twice', command);
    const review = ledger.byId.get(commandSpends[0].causes[0]);
    const approved = review?.verdict === 'approve' && ledger.byId.get(review.about);
    if (!approved || getCommand(approved) !== command) fail('permit never issued', command);
  }
  const calls = answered.filter(({ kind }) => kind === 'decide');
  const byCommand = Map.groupBy(calls, ({ body }) => body.input.command);
  const raced = spends.filter((spend) => {
    const competitors = byCommand.get(getCommand(spend)) ?? [];
    const winner = competitors.find(({ event }) => event === spend);
    const isConcurrent = (call) =>
      call !== winner && call.startMs < winner.endMs && winner.startMs < call.endMs;
    return winner && competitors.some(isConcurrent);
  });
  return { permitsSpent: spends.length, permitsRaced: raced.length };
}

export function checkRepairs({ ledger, fail }) {
  const restores = ledger.events.filter(({ action }) => action === 'restore');
  for (const { id } of restores) {
    const repairs = (ledger.byAbout.get(id) ?? []).filter(({ type }) => type === 'repair');
    if (repairs.length !== 1) fail('repair not applied once', `${id}: ${repairs.length} times`);
  }
  return { repairs: restores.length };
}
