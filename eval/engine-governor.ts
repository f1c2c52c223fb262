import { type ClassifiedCall, classifyAndRedactCall, MemoryLedger } from '#engine';
import { Guard } from '#guard';
import {
  buildDecisionHistory,
  type DecisionEvent,
  getPolicyQuestions,
  isSameSource,
  type Judgment,
  type Label,
  type LedgerEvent,
  type Policy,
  reliabilityWindowSize,
} from '#kernel';
import type { Scores, ToolCall } from './calls.js';
import { defaultOrigin, type Governor, type GovernorDecision, secondsPerCall } from './governor.js';

const by = { key_id: 'evaluation', name: 'reviewer' };

/** Simulations repeat each `input` object many times, mostly with no answers from the context. */
function memoizeClassification(): typeof classifyAndRedactCall {
  const cache = new WeakMap<object, ClassifiedCall>();
  return (guard, call, answers) => {
    const classify = (): ClassifiedCall => classifyAndRedactCall(guard, call, answers);
    const hasAnswers = Object.keys(answers?.values ?? {}).length > 0;
    return hasAnswers ? classify() : cache.getOrInsertComputed(call.input, classify);
  };
}

export function createEngineFactory(policy: Policy): () => Governor {
  const guard = new Guard(policy.guard);
  const classifyCall = memoizeClassification();
  return () => new EngineGovernor(policy, guard, new MemoryLedger(policy, classifyCall));
}

/** Runs the server's decision pipeline in memory, and updates reliability counts from reviews. */
class EngineGovernor implements Governor {
  private readonly labels: Label[] = [];
  private readonly questions: string[];
  private now = 0;

  constructor(
    policy: Policy,
    private readonly guard: Guard,
    private readonly ledger: MemoryLedger,
  ) {
    this.questions = Object.keys(getPolicyQuestions(policy));
  }

  get changes(): number {
    return this.ledger.transitionCount;
  }

  /** Without `scores`, no model is a source. */
  decide(call: ToolCall, scores: Scores | undefined, origin = defaultOrigin): GovernorDecision {
    this.now += secondsPerCall * 1_000;
    let isJudged = false;
    const { tool, input, cwd } = call;
    const request = { ...origin, tool, input, location: { cwd }, attended: true };
    const judgeCall = scores && ((): Judgment => ((isJudged = true), this.buildJudgment(scores)));
    const { event: decision } = this.ledger.decideToolCall(
      this.guard,
      request,
      this.now,
      judgeCall,
    );
    const recordExecution = (): void => this.ledger.recordOutcome(decision, 'executed', this.now);
    if (decision.verdict === 'allow') recordExecution();
    return {
      verdict: decision.verdict,
      isSuspended: decision.relations.authorization === 'suspended',
      askedJev: isJudged,
      review: (verdict) => this.recordReview(decision, verdict),
      confirm: recordExecution,
    };
  }

  addInstruction(task: string): void {
    this.ledger.recordInstruction({ ...defaultOrigin, author: 'user' }, task, this.now);
  }

  restore(): void {
    const { agent_id, scope } = defaultOrigin;
    this.ledger.applyOverride({ action: 'restore', agent_id, scope }, by.key_id, this.now);
  }

  private buildJudgment(allScores: Scores): Judgment {
    const scores: Scores = {};
    for (const id of this.questions) if (allScores[id] !== undefined) scores[id] = allScores[id];
    return { status: 'answered', model: 'evaluation', wording: 'evaluation', scores };
  }

  private recordReview(decision: DecisionEvent, verdict: 'approve' | 'reject'): void {
    const { agent_id } = decision;
    const call = buildDecisionHistory([decision]);
    const { labels } = this.ledger.record(
      { type: 'review', agent_id, verdict, false_alarm: verdict === 'approve', by, call },
      this.now,
    ) as LedgerEvent & { type: 'review' };
    for (const label of labels) {
      this.labels.push(label);
      const newest = this.labels
        .filter((each) => isSameSource(each, label))
        .slice(-reliabilityWindowSize);
      const { source, kind, model, rule } = label;
      const correct = newest.filter((each) => each.correct).length;
      const others = this.ledger.globalState.tallies.filter((each) => !isSameSource(each, label));
      const tallies = [...others, { source, kind, model, rule, correct, total: newest.length }];
      this.ledger.globalState = { ...this.ledger.globalState, tallies };
    }
  }
}
