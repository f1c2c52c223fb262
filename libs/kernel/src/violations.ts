import type { EvidenceEffect } from './events.js';
import type { Breach, Facts, Violations, Strike } from './state.js';

/** The state is rewritten on each change, so it is bounded. The ledger keeps every event. */
const stateLimits = { perSession: 50, perScope: 500, firstOffences: 256 } as const;

const evictedKind = 'earlier_breaches';

interface ViolationEvent extends EvidenceEffect {
  id: string;
  seq: number;
  scope: string;
  session_id?: string;
  about?: string;
  shadow?: EvidenceEffect;
}

/** Returns `facts` itself if nothing changes. */
export function applyEvidenceEffect(facts: Facts, event: ViolationEvent): Facts {
  const updated = applyViolations(facts, event);
  if (event.mark?.type !== 'breach') return updated;
  // A breach cancels all permits: their reviewers had not seen it.
  return { ...updated, permits: [] };
}

function applyViolations<T extends Violations>(violations: T, event: ViolationEvent): T {
  const { id, seq, scope, session_id: session, about, mark } = event;
  if (event.first_offence && session !== undefined) {
    const firstOffences = [...violations.firstOffences, { session, call: about ?? id }];
    violations = { ...violations, firstOffences: firstOffences.slice(-stateLimits.firstOffences) };
  }
  if (!mark) return violations;
  const fact: Breach = { id, seq, scope, kind: mark.kind };
  if (session !== undefined) fact.session = session;
  if (about) fact.about = about;
  return mark.type === 'breach'
    ? { ...violations, breaches: addBreach(violations.breaches, fact) }
    : { ...violations, strikes: addStrike(violations.strikes, { ...fact, until: mark.until }) };
}

export function applyShadowEffect(facts: Facts, event: ViolationEvent): Facts {
  if (!event.shadow) return facts;
  const shadow = applyViolations(facts.shadow, { ...event, ...event.shadow });
  return shadow === facts.shadow ? facts : { ...facts, shadow };
}

/** An evicted breach is still open, so one placeholder per scope represents them all. */
function addBreach(breaches: Breach[], breach: Breach): Breach[] {
  const evicted = selectEvictedViolation(breaches, breach);
  if (!evicted) return [...breaches, breach];
  const previous = breaches.find((other) => other.dropped && other.scope === breach.scope);
  // It takes the newest evicted `seq`, so that an older restore does not close it.
  const { id, seq, scope, about } = previous && previous.seq > evicted.seq ? previous : evicted;
  const placeholder = { id, seq, scope, kind: evictedKind, ...(about && { about }) };
  const others = breaches.filter((other) => other !== evicted && other !== previous);
  return [...others, { ...placeholder, dropped: true }, breach];
}

function addStrike(strikes: Strike[], strike: Strike): Strike[] {
  const evicted = selectEvictedViolation(strikes, strike);
  return [...strikes.filter((other) => other !== evicted), strike];
}

/** At a limit, selects the oldest violation that is not the first of its kind. */
function selectEvictedViolation(violations: Breach[], added: Breach): Breach | undefined {
  const inScope = violations.filter(({ scope, dropped }) => scope === added.scope && !dropped);
  const inSession = inScope.filter(({ session }) => session === added.session);
  const isSessionFull = inSession.length >= stateLimits.perSession;
  if (!isSessionFull && inScope.length < stateLimits.perScope) return undefined;
  const candidates = isSessionFull ? inSession : inScope;
  const isRepeat = (other: Breach): boolean =>
    candidates.find(({ kind }) => kind === other.kind) !== other;
  return candidates.find(isRepeat) ?? candidates[1];
}
