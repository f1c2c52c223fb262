import {
  type AgentState,
  buildDecisionHistory,
  type Command,
  computeSupervisionSeconds,
  type DecisionContext,
  type DecisionHistory,
  evolve,
  type Facts,
  getFactsAt,
  type LedgerEvent,
  type Policy,
  record,
} from '#kernel';
import type { CommandTranslator, MissingScores } from './command-translator.js';
import { LiftedStops } from './lifted-stops.js';
import { RuleReplay } from './rule-replay.js';

/** Event types whose command needs the history of the event that they reference. */
export const referencingEventTypes = ['evidence', 'outcome', 'review', 'partial_approval'];

export interface ReplayedEvent {
  event: LedgerEvent | undefined;
  missingScores?: MissingScores;
}

interface TrackedHistory {
  history: LedgerEvent[];
  /** The `seq` of the last event that references it. */
  lastSeq: number;
  /** Whether the recorded call could not run without a reviewer. */
  wasBlocked: boolean;
  text: string | undefined;
}

const isBlocked = (event: LedgerEvent | undefined): boolean =>
  event?.type === 'decision' && (event.verdict === 'deny' || event.reviewers !== undefined);

const noEvent: ReplayedEvent = { event: undefined };

function throwOnExpiryEvent(): never {
  throw new Error('Unexpected expiry event in a backtest: getFactsAt must apply expiry first.');
}

/**
 * Replays one root agent's events. Expiry is applied by time and emits no event, so each replayed
 * event keeps the `seq` and id of the stored one.
 */
export class ChainReplay {
  private facts: Facts;
  private readonly histories = new Map<string, TrackedHistory>();
  private readonly liftedStops = new LiftedStops();
  private readonly rules: RuleReplay;

  constructor(
    readonly root: string,
    baseState: AgentState,
    policy: Policy,
  ) {
    this.rules = new RuleReplay(policy);
    this.facts = baseState.facts;
  }

  /** `lastSeq` is the `seq` of the last event that references `stored`, if any. */
  addEvent(
    stored: LedgerEvent,
    text: string | undefined,
    lastSeq: number | undefined,
    translator: CommandTranslator,
    context: DecisionContext,
  ): ReplayedEvent {
    this.facts = getFactsAt(this.facts, stored.at);
    this.rules.trackTime(stored.at);
    const replayed = this.replayEvent(stored, text, translator, context);
    this.trackHistory(stored, lastSeq, replayed.event, text);
    this.liftedStops.trackEvent(stored, replayed.event);
    return replayed;
  }

  /** Updates `histories` without changing the agent's state. */
  trackHistory(
    stored: LedgerEvent,
    lastSeq: number | undefined,
    replayed?: LedgerEvent,
    text?: string,
  ): void {
    if (replayed && lastSeq !== undefined) {
      const wasBlocked = isBlocked(stored);
      this.histories.set(stored.id, { history: [replayed], lastSeq, wasBlocked, text });
    }
    if ('about' in stored && stored.about) {
      const tracked = this.histories.get(stored.about);
      if (replayed) tracked?.history.push(replayed);
      if (tracked?.lastSeq === stored.seq) this.histories.delete(stored.about);
    }
  }

  private replayEvent(
    stored: LedgerEvent,
    text: string | undefined,
    translator: CommandTranslator,
    context: DecisionContext,
  ): ReplayedEvent {
    const tracked =
      'about' in stored && stored.about ? this.histories.get(stored.about) : undefined;
    const before = { version: stored.seq - 1, at: stored.at, facts: this.facts };
    const runCommand = (command: Command, missingScores?: MissingScores): ReplayedEvent => {
      const { now, policy, globalState } = context;
      const newId = throwOnExpiryEvent;
      const { state, events } = record(before, command, { now, policy, globalState, newId });
      this.facts = state.facts;
      const history = 'call' in command ? command.call : undefined;
      if (events[0]) this.rules.addEvent(events[0], history, { text, callText: tracked?.text });
      return { event: events[0], missingScores };
    };
    const { id, agent_id } = stored;
    switch (stored.type) {
      case 'decision': {
        const rule_matches = this.rules.findMatches(stored, text);
        let decision = this.liftedStops.omitMatches(stored);
        if (rule_matches !== decision.rule_matches) decision = { ...decision, rule_matches };
        return runCommand(...translator.translateCall(decision, this.facts, context));
      }
      case 'evidence': {
        const call = stored.about ? this.getDecisionHistory(stored.about) : undefined;
        const finding = translator.translateFinding(stored);
        return runCommand({ type: 'evidence', id, agent_id, scope: stored.scope, finding, call });
      }
      case 'outcome': {
        const { about, outcome, by } = stored;
        const call = this.getDecisionHistory(about);
        // If only one of the two policies blocks the call, it would have had another outcome.
        const isOutcomeKept = isBlocked(call.decision)
          ? tracked!.wasBlocked
          : !tracked!.wasBlocked || outcome !== 'blocked';
        if (!isOutcomeKept) return noEvent;
        return runCommand({ type: 'outcome', id, agent_id, outcome, by, call });
      }
      case 'review':
        return runCommand({ ...stored, call: this.getDecisionHistory(stored.about) });
      case 'partial_approval': {
        const call = this.getDecisionHistory(stored.about);
        return runCommand({ ...stored, type: 'review', verdict: 'approve', call });
      }
      case 'override': {
        const wasDefault =
          stored.supervision_seconds === computeSupervisionSeconds(stored, translator.recorded);
        return runCommand(wasDefault ? { ...stored, supervision_seconds: undefined } : stored);
      }
      case 'repair':
        return runCommand({ type: 'repair', id, agent_id });
      // `addEvent` applies expiry by time, and no verdict depends on an instruction event.
      case 'lapse':
      case 'hold_expiry':
      case 'instruction':
        return noEvent;
      default:
        this.facts = evolve(before, stored).facts;
        return noEvent;
    }
  }

  private getDecisionHistory(id: string): DecisionHistory {
    const tracked = this.histories.get(id);
    if (!tracked) throw new Error(`Event ${id} is not in the ledger. Run "standing audit verify".`);
    return buildDecisionHistory(tracked.history);
  }
}
