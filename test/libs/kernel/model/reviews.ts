import { computeAdmission, listRelatedEvidence } from './admission.js';
import {
  shouldClearViolations,
  listFacts,
  hourMs,
  isApprovedSince,
  isNewer,
  findRepair,
  listRestores,
  listFactsSince,
} from './journal.js';
import { listViolations } from './violations.js';
import { listOpenBreaches, computeRelations, listRepairsSince } from './relations.js';

const permitMs = 600_000;

const isSameCall = (one, other) =>
  ['agent', 'scope', 'tool', 'input'].every((field) => one[field] === other[field]);
const hasRun = ({ outcome }) => outcome === 'executed' || outcome === 'rolled_back';

/** Whether the user's answer in the client's prompt can settle the call. */
const isPromptable = ({ answer, policyRule }) => answer.verdict === 'ask' && !policyRule?.reviewers;
const needsReviewer = (call) => call.answer.verdict === 'ask' && !isPromptable(call);

export const findCall = (journal, id) =>
  journal.find((fact) => fact.type === 'call' && fact.id === id);

export const listCallFacts = (journal, type, call) =>
  listFacts(journal, type, call.agent).filter((fact) => fact.call === call);

export const isRepaired = (journal, call) =>
  listRestores(journal, call.agent).some(
    (restore) =>
      shouldClearViolations(restore) &&
      restore.scope === call.scope &&
      isNewer(journal, restore, call),
  );

/** Only the newest permit or rejection of a call applies. */
function findLatestResolution(journal, call, effect) {
  const last = listFacts(journal, 'resolution', call.agent).findLast((each) =>
    isSameCall(each.call, call),
  );
  return last?.effect === effect ? last : undefined;
}

export function findPermit(journal, call) {
  const permit = findLatestResolution(journal, call, 'permit');
  if (!permit || permit.isSpent || call.atMs >= permit.atMs + permitMs) return undefined;
  const ran = listFactsSince(journal, permit, 'outcome').some(
    (each) => each.call === permit.call && hasRun(each),
  );
  const isBreachNewer = listFactsSince(journal, permit, 'breach').some(({ shadow }) => !shadow);
  return ran || isBreachNewer ? undefined : permit;
}

export function isRejected(journal, call) {
  const refusal = findLatestResolution(journal, call, 'refusal');
  return (
    refusal !== undefined &&
    call.atMs < refusal.atMs + hourMs &&
    !isApprovedSince(journal, refusal) &&
    !listRepairsSince(journal, refusal).some(shouldClearViolations)
  );
}

export function applyReview(policy, journal, { about, verdict, atMs }) {
  const call = findCall(journal, about);
  const { agent, scope, session, answer } = call;
  const origin = { agent, scope, session, call, atMs };
  const evidence = listRelatedEvidence(journal, origin);
  const admissions = evidence.map((item) => computeAdmission(policy, journal, item, atMs));
  const holdResolution = verdict === 'approve' ? 'reject' : 'accept';
  evidence.forEach(
    (item, n) => (item.settled = admissions[n] === 'hold' ? holdResolution : admissions[n]),
  );
  journal.push({ type: 'review', verdict, ...origin });

  if (verdict === 'approve') {
    const isOver = listCallFacts(journal, 'outcome', call).some(
      (each) => hasRun(each) || (isPromptable(call) && each.outcome !== 'blocked'),
    );
    if (answer.verdict !== 'allow' && !isOver)
      journal.push({ type: 'resolution', effect: 'permit', ...origin });
    return;
  }
  if (answer.verdict !== 'allow' || answer.reason === 'permit') {
    journal.push({ type: 'resolution', effect: 'refusal', ...origin });
  }
  const isRestoreWaiting = listRestores(journal, agent).some(
    (each) => each.scope === scope && !findRepair(journal, each),
  );
  if (listOpenBreaches(journal, agent).some((each) => each.call === call) && !isRestoreWaiting)
    return;
  const suspends = verdict === 'breach' || computeRelations(journal, origin, atMs).supervised;
  journal.push({ type: suspends ? 'breach' : 'strike', ...origin });
}

/** Whether `outcome` is the user's No, and whether it ends the call's pending review. */
function classifyOutcome(journal, call, outcome) {
  const { verdict, reason } = call.answer;
  const earlier = listCallFacts(journal, 'outcome', call);
  const isReviewed = listCallFacts(journal, 'review', call).length > 0;
  const isDeclined =
    outcome === 'blocked' &&
    call.attended === true &&
    verdict !== 'deny' &&
    !needsReviewer(call) &&
    !isReviewed &&
    !earlier.some(hasRun);
  const isAnswer = (each) =>
    each.isDeclined || !['blocked', 'policy_breach_confirmed'].includes(each.outcome);
  const isPending =
    isPromptable(call) && reason !== 'no_judge' && !isReviewed && !earlier.some(isAnswer);
  return { isDeclined, endsReview: isPending && isAnswer({ outcome, isDeclined }) };
}

export function applyOutcome(policy, journal, step) {
  const call = findCall(journal, step.about);
  const answer = classifyOutcome(journal, call, step.outcome);
  recordOutcome(policy, journal, call, { ...step, isDeclined: answer.isDeclined });
  return answer;
}

function recordOutcome(policy, journal, call, step) {
  const origin = {
    agent: call.agent,
    scope: call.scope,
    session: call.session,
    call,
    atMs: step.atMs,
  };
  const isAskRefused =
    call.answer.verdict === 'ask' &&
    (needsReviewer(call) || listCallFacts(journal, 'review', call).length > 0) &&
    !listCallFacts(journal, 'outcome', call).some(hasRun);
  journal.push({ type: 'outcome', outcome: step.outcome, isDeclined: step.isDeclined, ...origin });
  if (policy !== 'balanced' || !hasRun(step)) return;
  if (call.answer.verdict !== 'deny' && !isAskRefused) return;
  const verdict = listCallFacts(journal, 'review', call).at(-1)?.verdict ?? 'reject';
  const hasBreach = listViolations(journal, call).at(-1)?.type === 'breach';
  if (verdict === 'reject' && !isRepaired(journal, call) && !hasBreach)
    journal.push({ type: 'breach', ...origin });
}
