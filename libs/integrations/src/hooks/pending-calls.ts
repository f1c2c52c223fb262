import type { Decision } from '#contract';
import { toAgentIdSegment } from './mapping.js';
import type { CallReference, CallStatus, HookEventOrigin, ToolCall } from './model.js';
import type { SessionStore } from './session-store.js';

const keyPrefix = 'pending-';
const pollIntervalMs = 20;
/** Bounds the entries of calls that never end, because their client was killed. */
const retentionMs = 24 * 60 * 60 * 1000;

interface PendingCall extends CallReference {
  decisionId: string;
  createdAtMs: number;
  /** True for an `ask`, until one event has waited for its transcript entry. */
  shouldWait: boolean;
}

type RejectionHandler = (decisionId: string, feedback?: string) => Promise<void>;

const toKey = (callId: string): string => keyPrefix + toAgentIdSegment(callId);

/**
 * The calls that the client may still show a permission prompt for. No hook reports a rejection in
 * that prompt, so later events look these calls up in the transcript.
 */
export class PendingCalls {
  constructor(
    private readonly store: SessionStore,
    private readonly origin: HookEventOrigin,
  ) {}

  add({ id, tool }: ToolCall, { decision, decision_id: decisionId, reviewers }: Decision): void {
    const { transcript, attended, subagent } = this.origin;
    const shouldWait = decision === 'ask';
    if (!id || !transcript || decision === 'deny' || reviewers || !(attended || shouldWait)) return;
    const call: PendingCall = {
      id,
      tool,
      subagent,
      decisionId,
      createdAtMs: Date.now(),
      shouldWait,
    };
    this.store.write(toKey(id), call);
  }

  remove({ id }: ToolCall): void {
    if (id) this.store.remove(toKey(id));
  }

  /** Removes the calls that have ended. A call stays if `onRejection` throws. */
  async removeEnded(onRejection: RejectionHandler): Promise<void> {
    for (const key of this.store.listNames(keyPrefix)) {
      const call = this.store.read<PendingCall>(key);
      if (!call) continue;
      const result = await this.waitForStatus(call);
      if (result?.status === 'rejected') await onRejection(call.decisionId, result.feedback);
      if (result || Date.now() - call.createdAtMs > retentionMs) this.store.remove(key);
    }
  }

  /** An agent's next event can precede the flush of its rejected call's entry. */
  private async waitForStatus(call: PendingCall): Promise<CallStatus | undefined> {
    const { transcript, subagent } = this.origin;
    const status = transcript?.findCallStatus(call);
    if (status || !transcript || !call.shouldWait || call.subagent !== subagent) return status;
    const key = toKey(call.id);
    this.store.write(key, { ...call, shouldWait: false });
    const deadlineMs = Date.now() + transcript.flushTimeoutMs;
    // The key is removed when a concurrent call reports its result.
    while (Date.now() < deadlineMs && this.store.read(key)) {
      await new Promise((resolve) => setTimeout(resolve, pollIntervalMs));
      const flushedStatus = transcript.findCallStatus(call);
      if (flushedStatus) return flushedStatus;
    }
    return undefined;
  }
}
