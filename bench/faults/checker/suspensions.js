const getScopeKey = ({ root, scope }) => `${root} ${scope}`;
const isOpenAt = ({ opened, closed }, seq) => opened.seq <= seq && !(closed?.seq <= seq);

/** Computes when each breach opened and closed, without the service's lists of closed breaches. */
export function indexBreaches({ events, byId }) {
  const breachesByScope = new Map();
  for (const [scopeKey, scopeEvents] of Map.groupBy(events, getScopeKey)) {
    const breaches = [];
    for (const event of scopeEvents) {
      if (event.mark?.type === 'breach' || event.action === 'suspend') {
        breaches.push({ opened: event, shownMs: Infinity });
      }
      if (event.type !== 'repair' && event.verdict !== 'approve') continue;
      const operatorEvent = event.type === 'repair' ? byId.get(event.about) : event;
      const isClosedByEvent = ({ id, about, seq }) =>
        event.type === 'repair' ? seq < operatorEvent?.seq : (about ?? id) === event.about;
      for (const breach of breaches.filter(
        ({ opened, closed }) => !closed && isClosedByEvent(opened),
      )) {
        Object.assign(breach, { closed: event, closingMark: operatorEvent.requestMark });
      }
    }
    breachesByScope.set(scopeKey, breaches);
  }
  return (event) => breachesByScope.get(getScopeKey(event));
}

export const isSuspendedFor = (breachesAt, decision) =>
  breachesAt(decision).some(
    (breach) => isOpenAt(breach, decision.seq) && breach.opened !== decision,
  );

const isSuspensionReply = ({ body, reply }) =>
  reply.relations?.authorization === 'suspended' ||
  body.action === 'suspend' ||
  body.verdict === 'breach' ||
  (body.kind === 'catastrophic' && reply.admission === 'accept');

/** Checks that no call sent after a reported suspension was allowed without a repair or permit. */
export function checkSuspensions({ answered, firstSentMs, ledger, breachesAt, fail }) {
  const shown = new Set();
  for (const { event, endMs } of answered.filter(isSuspensionReply)) {
    const open = breachesAt(event).filter((breach) => isOpenAt(breach, event.seq));
    if (open.length === 0) fail('suspension without a breach', event.id);
    for (const breach of open)
      shown.add(Object.assign(breach, { shownMs: Math.min(breach.shownMs, endMs) }));
  }

  let callsWhileSuspended = 0;
  for (const { event, reply, startMs, endMs } of answered.filter(({ kind }) => kind === 'decide')) {
    const unrepaired = breachesAt(event).filter((breach) => {
      // A retry returns an older event, so only timestamps can order its reply.
      const isRepaired = firstSentMs.get(breach.closingMark) < endMs;
      return isOpenAt(breach, event.seq) || (breach.shownMs < startMs && !isRepaired);
    });
    if (unrepaired.some(({ shownMs }) => shownMs < startMs)) callsWhileSuspended += 1;
    if (reply.decision !== 'allow') continue;
    const permitSeq = event.reason === 'permit' ? ledger.byId.get(event.causes[0])?.seq : 0;
    const breach = unrepaired.find(({ opened }) => !(permitSeq > opened.seq));
    if (breach) fail('allowed while suspended', `${event.id} after ${breach.opened.id}`);
  }
  return { suspensions: shown.size, callsWhileSuspended };
}
