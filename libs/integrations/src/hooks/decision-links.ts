import type { Decision } from '#contract';
import { computeShortDigest } from './ids.js';
import { toAgentIdSegment } from './mapping.js';
import type { ToolCall } from './model.js';
import type { SessionStore } from './session-store.js';

const getCallKeyPrefix = ({ tool, input, id }: ToolCall): string =>
  `call-${computeShortDigest(JSON.stringify([id, tool, input]))}-`;

export const getExecutedKey = (decisionId: string): string => `ran-${toAgentIdSegment(decisionId)}`;

/** Links a call to its decision where the client's call id is missing or reused. */
export class DecisionLinks {
  constructor(private readonly store: SessionStore) {}

  add(call: ToolCall, { decision_id }: Decision): void {
    this.store.write(getCallKeyPrefix(call) + toAgentIdSegment(decision_id), decision_id);
  }

  /** Removes the newest link of `call`: older ones belong to calls that the user declined. */
  takeDecisionId(call: ToolCall): string | undefined {
    if (this.store.listNames('call-').length === 0) return undefined;
    const key = this.store.listNames(getCallKeyPrefix(call)).at(-1);
    if (!key) return undefined;
    const decisionId = this.store.read<string>(key);
    if (call.id && decisionId) this.store.write(getExecutedKey(decisionId), true);
    this.store.remove(key);
    return decisionId;
  }

  isConsumedPermit({ reason, decision_id }: Decision): boolean {
    return reason.code === 'permit' && Boolean(this.store.read(getExecutedKey(decision_id)));
  }
}
