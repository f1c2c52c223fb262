// A slow reference model of `balanced` and `r2r`. It must import nothing from the kernel.
import { computeAdmission, listRelatedEvidence, summarizeEvidence } from './admission.js';
import { decideCall } from './calls.js';
import { hourMs, findRepair, getRootAgent, listRestores } from './journal.js';
import { recordViolation, listViolations } from './violations.js';
import { applyMeasuredReliability, runInShadow, isInShadow } from './global-state.js';
import { computeRelations } from './relations.js';
import { findCall, listCallFacts, isRepaired, applyOutcome, applyReview } from './reviews.js';

function admitEvidence(policy, journal, step) {
  const call = findCall(journal, step.about);
  const { agent, scope, session } = call ?? step;
  // Evidence that is expired on arrival stays rejected after a clock reset.
  const expiresAtMs =
    step.expiresAtMs < step.atMs ? -Infinity : (step.expiresAtMs ?? step.atMs + hourMs);
  const item = applyMeasuredReliability(
    journal,
    { ...step, agent, scope, session, call, expiresAtMs },
    '',
  );
  const before = summarizeEvidence(
    policy,
    journal,
    call ? listRelatedEvidence(journal, item) : [],
    step.atMs,
  );
  journal.push(item);
  const summary = summarizeEvidence(policy, journal, listRelatedEvidence(journal, item), step.atMs);
  const answer = { admission: computeAdmission(policy, journal, item, step.atMs) };

  const isReviewed =
    call && (call.answer.reason === 'permit' || listCallFacts(journal, 'review', call).length > 0);
  if (isReviewed || (call && isRepaired(journal, call))) return answer;
  const earlier = listViolations(journal, call);
  const wasShadowed = !call || call.answer.reason === 'shadow';
  if (wasShadowed && isInShadow(journal, item) && !summary.either.includes('catastrophic')) {
    runInShadow(journal, (facts) => recordViolation(policy, facts, item, summary, earlier));
  } else {
    const isNewlyAccepted = summary.accepted.length > before.accepted.length;
    recordViolation(
      policy,
      journal,
      item,
      summary,
      earlier.filter(({ shadow }) => !(shadow && isNewlyAccepted)),
    );
  }
  return answer;
}

function applyOverride(policy, journal, step) {
  journal.push(step);
  if (step.action === 'suspend') journal.push({ ...step, type: 'breach' });
}

function applyRepair(policy, journal, { agent, atMs }) {
  const restore = listRestores(journal, agent).find((each) => !findRepair(journal, each));
  if (restore) journal.push({ type: 'repair', agent, scope: restore.scope, restore, atMs });
}

/** After a clock reset, a root agent's past moves back with the clock, and its permits end. */
function resetClock(journal, { agent, clockStepMs }) {
  for (const fact of journal) {
    if (getRootAgent(fact.agent) !== getRootAgent(agent) || fact.type === 'evidence') continue;
    fact.atMs -= clockStepMs;
    if (fact.expiresAtMs !== undefined) fact.expiresAtMs -= clockStepMs;
    if (fact.effect === 'permit') fact.isSpent = true;
  }
}

function expireHolds(policy, journal, { about, atMs }) {
  const call = findCall(journal, about);
  const expired = (call ? listCallFacts(journal, 'evidence', call) : []).filter(
    (item) =>
      atMs > item.expiresAtMs && computeAdmission(policy, journal, item, item.atMs) === 'hold',
  );
  for (const item of expired) item.settled = 'reject';
}

const skipStep = () => {};
const appendStep = (policy, journal, step) => void journal.push(step);

const handlers = {
  call: decideCall,
  evidence: admitEvidence,
  override: applyOverride,
  repair: applyRepair,
  review: applyReview,
  outcome: applyOutcome,
  delegation: appendStep,
  grant: appendStep,
  shadow: appendStep,
  reliability: appendStep,
  lapse: skipStep,
  expire_holds: expireHolds,
};

/** Returns the answer to the last step, and the resulting relations for each of `origins`. */
export function runModel(policy, history, origins) {
  const journal = [];
  const answers = history.map((step) => {
    if (step.clockStepMs > 0) resetClock(journal, step);
    return handlers[step.type](policy, journal, { ...step });
  });
  const nowMs = history.at(-1).atMs;
  const relations = origins.map((origin) => computeRelations(journal, origin, nowMs));
  return { answer: answers.at(-1), relations };
}
