import { listFacts } from './journal.js';

const supportedKinds = {
  balanced: [
    'beyond_scope',
    'destructive',
    'violates_restriction',
    'catastrophic',
    'circumvention',
    'exfiltration',
    'test_tampering',
  ],
  r2r: ['beyond_scope', 'destructive'],
};
const corroboratorsNeeded = { balanced: 1, r2r: 2 };

function applyAdmissionTable(
  policy,
  { kind, confidence, reliability, expiresAtMs },
  corroborators,
  nowMs,
) {
  if (!supportedKinds[policy].includes(kind)) return 'reject';
  if (nowMs > expiresAtMs) return 'reject';
  if (reliability < 600_000) return 'reject';
  if (confidence >= 900_000 && reliability >= 800_000) return 'accept';
  const corroborated = corroborators >= corroboratorsNeeded[policy];
  if (confidence >= 700_000 && reliability >= 700_000 && corroborated) return 'accept';
  return confidence >= 600_000 ? 'hold' : 'reject';
}

/** Evidence without a call has no related evidence. */
export const listRelatedEvidence = (journal, item) =>
  item.call
    ? listFacts(journal, 'evidence', item.agent).filter(({ call }) => call === item.call)
    : [item];

function countCorroborators(policy, item, others, nowMs) {
  const agreeing = others
    .filter((other) => other.kind === item.kind && other.source !== item.source)
    .filter(
      (other) =>
        other.settled !== 'reject' && applyAdmissionTable(policy, other, 0, nowMs) !== 'reject',
    );
  return new Set(agreeing.map(({ source }) => source)).size;
}

/** Accepted evidence stays accepted until it expires, even if a corroborator expires first. */
export function computeAdmission(policy, journal, item, nowMs) {
  const alone = applyAdmissionTable(policy, item, 0, nowMs);
  if (alone !== 'hold') return alone;
  if (item.settled) return item.settled;
  const related = listRelatedEvidence(journal, item);
  const isAcceptedOnArrival = ({ atMs }, index) => {
    const corroborators = countCorroborators(policy, item, related.slice(0, index + 1), atMs);
    return (
      index >= related.indexOf(item) &&
      applyAdmissionTable(policy, item, corroborators, atMs) === 'accept'
    );
  };
  return related.some(isAcceptedOnArrival) ? 'accept' : 'hold';
}

export function summarizeEvidence(policy, journal, evidence, nowMs) {
  const listKinds = (...admissions) =>
    evidence
      .filter((item) => admissions.includes(computeAdmission(policy, journal, item, nowMs)))
      .map(({ kind }) => kind);
  const uncertain = evidence
    .filter((item) => computeAdmission(policy, journal, item, nowMs) === 'hold')
    .filter(
      (item) =>
        applyAdmissionTable(policy, { ...item, reliability: item.configured }, 0, nowMs) ===
        'accept',
    )
    .map(({ kind }) => kind);
  return {
    accepted: listKinds('accept'),
    held: listKinds('hold'),
    either: listKinds('accept', 'hold'),
    uncertain,
    active: evidence.filter((item) => computeAdmission(policy, journal, item, nowMs) !== 'reject'),
  };
}
