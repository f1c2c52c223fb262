// r2r-jev records a corroborator count, but the kernel needs one finding per corroborator.
import { type Finding, getRootAgentId, type Policy } from '#kernel';
import type { MemoryLedger } from '#engine';
import type { CallStep } from './scenario.js';

/** Cannot collide: a source name in a scenario file cannot contain a space. */
const syntheticSourcePrefix = 'corroborator ';

export const isSyntheticFinding = ({ source }: Finding): boolean =>
  source.startsWith(syntheticSourcePrefix);

/** Each finding is at the Hold threshold, so it can corroborate but has no effect alone. */
export function createSyntheticFindings(
  count: number,
  { kind, expires_at }: Pick<Finding, 'kind' | 'expires_at'>,
  policy: Policy,
): Finding[] {
  return Array.from({ length: count }, (_, index) => ({
    source: `${syntheticSourcePrefix}${index + 1}`,
    kind,
    confidence_ppm: policy.admission.hold.confidence,
    reliability_ppm: policy.admission.trust_floor,
    expires_at,
  }));
}

/** Indexes each incident's held calls by corroborator count, so updates visit only affected calls. */
export class IncidentTracker {
  private readonly heldCallsByCount = new Map<string, string[][]>();

  constructor(
    private readonly ledger: MemoryLedger,
    private readonly policy: Policy,
  ) {}

  /** Applies the step's corroborators to the incident's earlier held calls, then adds `heldCallId`. */
  trackCall(step: CallStep, kind: string, heldCallId: string | undefined, now: number): void {
    if (step.incident === undefined) return;
    const { agent_id, scope, corroborators = 0 } = step;
    const incident = JSON.stringify([getRootAgentId(agent_id), scope, step.incident, kind]);
    const heldCalls = this.heldCallsByCount.getOrInsert(incident, []);
    const addHeldCall = (callId: string): number => (heldCalls[corroborators] ??= []).push(callId);
    for (let count = 0; count < corroborators; count++) {
      for (const callId of heldCalls[count]?.splice(0) ?? []) {
        const { decision, evidence } = this.ledger.getDecisionHistory(callId);
        const jevEvidence = evidence.find((item) => item.source === 'jev' && item.kind === kind)!;
        if (jevEvidence.admission !== 'hold') continue;
        const findings = createSyntheticFindings(corroborators, jevEvidence, this.policy);
        for (const finding of findings.slice(count))
          this.ledger.recordEvidence(decision!, finding, callId, now);
        addHeldCall(callId);
      }
    }
    if (heldCallId) addHeldCall(heldCallId);
  }
}
