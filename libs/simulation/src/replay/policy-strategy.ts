import {
  computeRelations,
  type DecisionEvent,
  type Evidence,
  getFactsAt,
  getPolicyQuestions,
  type Judgment,
  type LedgerEvent,
  type Policy,
} from '#kernel';
import type { HoldCounts, ReplayStrategy, StrategyRunner } from './strategy.js';
import { IncidentTracker } from './corroborators.js';
import { HoldTracker } from './holds.js';
import { MemoryLedger } from '#engine';
import { Guard } from '#guard';
import type { StepOutcome } from './outcome.js';
import {
  type CallStep,
  type EvidenceStep,
  findTopScoredKind,
  type OverrideStep,
  type ReviewStep,
  type Step,
} from './scenario.js';
import { buildFinding, buildScriptedJudgment, buildStepCall } from './step-commands.js';

export function createPolicyStrategy(policy: Policy, name: string = policy.name): ReplayStrategy {
  const questions = Object.keys(getPolicyQuestions(policy));
  return { name, questions, createRunner: () => new PolicyRunner(policy) };
}

const by = { key_id: 'scenario', name: 'operator' };

const toAdmissionOutcome = (evidence: Evidence | undefined): StepOutcome =>
  evidence ? { admission: evidence.admission, admission_reason: evidence.reason } : {};

class PolicyRunner implements StrategyRunner {
  private readonly ledger: MemoryLedger;
  private readonly guard: Guard;
  private readonly incidents: IncidentTracker;
  private readonly decisionIds = new Map<string, string>();
  private readonly holds: HoldTracker;
  /** The latest task of each agent and session. */
  private readonly tasks = new Map<string, string>();
  private now = 0;

  constructor(private readonly policy: Policy) {
    this.ledger = new MemoryLedger(policy);
    this.guard = new Guard(policy.guard);
    this.incidents = new IncidentTracker(this.ledger, policy);
    this.holds = new HoldTracker(this.ledger);
  }

  runStep(step: Step): StepOutcome {
    this.now = step.at * 1_000;
    const before = this.getRelations(step);
    const outcome = { ...this.applyStep(step), ...this.getRelations(step) };
    if (outcome.authorization !== before.authorization) {
      outcome.change = outcome.authorization === 'suspended' ? 'suspended' : 'repaired';
    }
    return outcome;
  }

  countHolds(): HoldCounts {
    return this.holds.countHolds(this.now);
  }

  private getRelations(step: Step): StepOutcome {
    const facts = getFactsAt(this.ledger.getState(step.agent_id).facts, this.now);
    const { supervision, ...relations } = computeRelations(facts, step);
    return { ...relations, supervised: supervision !== null };
  }

  private applyStep(step: Step): StepOutcome {
    switch (step.type) {
      case 'call':
        return this.applyCall(step);
      case 'evidence':
        return this.applyEvidence(step);
      case 'override':
        return this.applyOverride(step);
      case 'review':
        return this.applyReview(step);
      case 'wait':
        return {};
    }
  }

  private recordTask({ agent_id, session_id, scope, task }: CallStep): void {
    const key = JSON.stringify([agent_id, session_id]);
    if (task === undefined || task === this.tasks.get(key)) return;
    this.tasks.set(key, task);
    this.ledger.recordInstruction({ agent_id, session_id, scope, author: 'user' }, task, this.now);
  }

  /** A step that states its class, or has no input, bypasses the guard and the context. */
  private decideCall(step: CallStep): DecisionEvent {
    const { now, policy, ledger } = this;
    const { input, guard: statedClass } = step;
    const call = buildStepCall(step, now, policy);
    const judgeCall = (): Judgment => buildScriptedJudgment(step, policy);
    return input && !statedClass
      ? ledger.decideToolCall(this.guard, { ...call, input, location: {} }, now, judgeCall).event
      : ledger.decideCall({ ...call, guard: { class: statedClass ?? 'unknown' } }, now, judgeCall);
  }

  private applyCall(step: CallStep): StepOutcome {
    const { now } = this;
    this.recordTask(step);
    const decision = this.decideCall(step);
    if (step.id !== undefined) {
      this.ledger.retainHistory(decision);
      this.decisionIds.set(step.id, decision.id);
    }
    this.holds.trackHolds(decision, decision.evidence);
    if (step.outcome && decision.verdict !== 'deny')
      this.ledger.recordOutcome(decision, step.outcome, now, step.result);
    const kind = findTopScoredKind(step);
    const evidence = decision.evidence.find((item) => item.source === 'jev' && item.kind === kind);
    const heldCallId = evidence?.admission === 'hold' ? decision.id : undefined;
    if (kind) this.incidents.trackCall(step, kind, heldCallId, now);
    const { verdict, reason, mark } = decision;
    return { verdict, reason, mark: mark?.type ?? 'none', ...toAdmissionOutcome(evidence) };
  }

  private applyEvidence(step: EvidenceStep): StepOutcome {
    const about = step.about === undefined ? undefined : this.decisionIds.get(step.about);
    const finding = buildFinding(step, this.now, this.policy);
    const event = this.ledger.recordEvidence(step, finding, about, this.now);
    this.holds.trackHolds(event, event.evidence, about);
    return { mark: event.mark?.type ?? 'none', ...toAdmissionOutcome(event.evidence[0]) };
  }

  private applyOverride(step: OverrideStep): StepOutcome {
    const { agent_id, scope, action, tools, supervision_seconds } = step;
    const override = { agent_id, scope, action, tools, supervision_seconds };
    this.ledger.applyOverride(override, by.key_id, this.now);
    return {};
  }

  private applyReview({ agent_id, about, verdict }: ReviewStep): StepOutcome {
    const call = this.ledger.getDecisionHistory(this.decisionIds.get(about)!);
    const event = this.ledger.record({ type: 'review', agent_id, verdict, by, call }, this.now);
    return { mark: (event as LedgerEvent & { type: 'review' }).mark?.type ?? 'none' };
  }
}
