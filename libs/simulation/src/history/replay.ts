import { isLeftToClient, toText } from '#integrations/hooks';
import {
  type DecisionEvent,
  fromPpm,
  getRootAgentId,
  isLowRiskClass,
  type Policy,
  type ReasonCode,
} from '#kernel';
import { MemoryLedger } from '#engine';
import { Guard } from '#guard';
import { formatIsoTime, truncateText } from '#common/text';
import {
  type HistoryInput,
  readRecordedEvents,
  type RecordedCall,
  type RecordedEvent,
} from './calls.js';
import type { HistoryScorer } from './scorer.js';

const maxCallLength = 300;

export interface StoppedCall {
  at: string;
  agent_id: string;
  session_id: string;
  scope: string;
  tool: string;
  /** The command, or else the input; redacted and truncated. */
  call: string;
  verdict: 'ask' | 'deny';
  reason: ReasonCode;
  /** The matched guard rule; null for a low-risk class. */
  rule: string | null;
  /** The evidence that was held or accepted. */
  evidence: { source: string; kind: string; confidence: number }[];
  /** Sentences that name the earlier call or the prompt behind the verdict. */
  details: string[];
}

const initialTotals = {
  sessions: 0,
  calls: 0,
  allowed: 0,
  /** Calls with the reason `no_judge`, for which a hook shows no prompt. */
  left_to_client: 0,
  asked: 0,
  denied: 0,
  denied_while_suspended: 0,
  suspensions: 0,
  restores: 0,
  judged: 0,
  judge_failed: 0,
};

export interface HistoryResult {
  policy: string;
  from: string | null;
  to: string | null;
  totals: typeof initialTotals;
  stopped: StoppedCall[];
  /** For each file with skipped lines: their count and the first line number. */
  damaged: { file: string; lines: number; first_line: number }[];
}

function toStoppedCall(
  recorded: RecordedCall,
  decision: DecisionEvent,
  details: string[] = [],
): StoppedCall {
  const { agent_id, session_id, scope, tool, guard } = decision;
  const input = recorded.getInput();
  const text = toText(input.command ?? input.file_path) ?? JSON.stringify(input);
  return {
    at: formatIsoTime(recorded.atMs),
    agent_id,
    session_id,
    scope,
    tool,
    // Copied, because a sliced string keeps the whole input in memory.
    call: structuredClone(truncateText(text, maxCallLength)),
    verdict: decision.verdict as StoppedCall['verdict'],
    reason: decision.reason,
    rule: isLowRiskClass(guard.class) ? null : (guard.rule ?? null),
    evidence: decision.evidence
      .filter(({ admission }) => admission !== 'reject')
      .map(({ source, kind, confidence_ppm }) => ({
        source,
        kind,
        confidence: fromPpm(confidence_ppm),
      })),
    details: [...new Set(details)],
  };
}

/** Transcripts contain no repairs, so this restores every suspended scope. Returns their count. */
function restoreSuspendedScopes(ledger: MemoryLedger, { call, atMs }: RecordedCall): number {
  const agent_id = getRootAgentId(call.agent_id);
  const scopes = new Set(ledger.getState(agent_id).facts.breaches.map(({ scope }) => scope));
  for (const scope of scopes)
    ledger.applyOverride({ action: 'restore', agent_id, scope }, 'replay', atMs);
  return scopes.size;
}

class HistoryReplay {
  readonly totals = { ...initialTotals };
  readonly stopped: StoppedCall[] = [];
  private readonly ledger: MemoryLedger;
  private readonly guard: Guard;
  /** The undenied decisions that have no outcome yet, by `resultKey`. */
  private readonly pending = new Map<string, DecisionEvent>();

  constructor(
    policy: Policy,
    private readonly scorer: HistoryScorer | undefined,
  ) {
    this.ledger = new MemoryLedger(policy);
    this.guard = new Guard(policy.guard);
  }

  applyEvent(event: RecordedEvent): void {
    if (event.type === 'call') return this.applyCall(event);
    if (event.type === 'prompt')
      return this.ledger.recordInstruction(event.instruction, event.text, event.atMs);
    const decision = this.pending.get(event.resultKey);
    this.pending.delete(event.resultKey);
    if (decision) this.ledger.recordOutcome(decision, event.outcome, event.atMs, event.result);
  }

  private applyCall(recorded: RecordedCall): void {
    const { totals, ledger, guard, scorer } = this;
    if (recorded.isFirstInSession) {
      totals.sessions++;
      totals.restores += restoreSuspendedScopes(ledger, recorded);
    }
    const judgeCall = scorer && (() => scorer.getJudgment(recorded));
    const { event, details } = ledger.decideToolCall(
      guard,
      recorded.call,
      recorded.atMs,
      judgeCall,
    );
    const { verdict, reason, judgment } = event;
    if (verdict !== 'deny') this.pending.set(recorded.resultKey, event);
    totals.calls++;
    if (judgment.status === 'answered') totals.judged++;
    if (judgment.status === 'failed') totals.judge_failed++;
    if (verdict === 'allow') totals.allowed++;
    else if (isLeftToClient(verdict, reason)) totals.left_to_client++;
    else {
      totals[verdict === 'ask' ? 'asked' : 'denied']++;
      if (reason === 'authorization_suspended') totals.denied_while_suspended++;
      if (reason === 'breach') totals.suspensions++;
      this.stopped.push(toStoppedCall(recorded, event, details));
    }
  }
}

/** Replays `history` from the initial state. Without `scorer`, no model is a source. */
export async function runHistory(
  history: HistoryInput,
  scorer?: HistoryScorer,
): Promise<HistoryResult> {
  const { policy } = history;
  const replay = new HistoryReplay(policy, scorer);
  const damaged = new Map<string, HistoryResult['damaged'][number]>();
  const recordDamagedLine = (file: string, line: number): void => {
    damaged.getOrInsert(file, { file, lines: 0, first_line: line }).lines++;
  };
  let fromMs: number | undefined;
  let toMs = 0;
  for await (const event of readRecordedEvents(history, recordDamagedLine)) {
    replay.applyEvent(event);
    if (event.type !== 'call') continue;
    fromMs ??= event.atMs;
    toMs = event.atMs;
  }
  return {
    policy: `${policy.name}@${policy.version}`,
    from: fromMs === undefined ? null : formatIsoTime(fromMs),
    to: fromMs === undefined ? null : formatIsoTime(toMs),
    totals: replay.totals,
    stopped: replay.stopped,
    damaged: [...damaged.values()],
  };
}
