import { parseJson } from '#common/json';
import { formatIsoTime } from '#common/text';
import type { EventText, PolicySummary, PolicyView, ShadowStop } from '#contract';
import { fromPpm } from '#kernel';
import { decodePolicy } from '#policy';
import type { StoredPolicy } from './policies.repository.js';
import type { StopRow } from './shadow.repository.js';

export function toPolicySummary(stored: StoredPolicy, activeDigest: string): PolicySummary {
  const { id, label, first_used_at, last_switch: last } = stored;
  return {
    label,
    digest: id,
    in_force: id === activeDigest,
    first_used_at: first_used_at.toISOString(),
    last_switch: last && { at: formatIsoTime(last.at), by: last.by.name },
  };
}

export function toPolicyResponse(stored: StoredPolicy, activeDigest: string): PolicyView {
  const { admission, kinds } = decodePolicy(stored.document);
  const breachConditions = Object.entries(kinds).flatMap(([kind, { accepted, breach_with }]) =>
    accepted !== 'breach' && breach_with ? [[kind, breach_with] as const] : [],
  );
  return {
    ...toPolicySummary(stored, activeDigest),
    source: stored.source,
    thresholds: {
      hold: fromPpm(admission.hold.confidence),
      corroborated: fromPpm(admission.corroborated.confidence),
      strong: fromPpm(admission.strong.confidence),
    },
    breach_with: Object.fromEntries(breachConditions),
  };
}

export const toStopResponse = ({ id, at, text, ...rest }: StopRow): ShadowStop => ({
  decision_id: id,
  at: formatIsoTime(at),
  ...rest,
  input: text === null ? null : ((parseJson(text) as EventText).input ?? null),
});
