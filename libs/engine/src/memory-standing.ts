import { type DecideRequest, decideRequest, defaultScope } from '#contract';
import { type InstructionRequest, instructionRequest, outcomeRequest } from '#contract';
import { Guard } from '#guard';
import {
  type CallOutcome,
  type DecisionEvent,
  type Judgment,
  type Policy,
  getPolicyQuestions,
} from '#kernel';
import { loadPolicy } from '#policy';
import { getInstructionAuthor } from './instruction.js';
import { MemoryLedger } from './memory-ledger.js';

export type EmbeddedCall = Omit<DecideRequest, 'call_id' | 'task' | 'task_author'>;

const embeddedCall = decideRequest.omit({ call_id: true, task: true, task_author: true });

/** Decides calls as the service does, on state that lasts as long as this object. */
export class MemoryStanding {
  private readonly ledger: MemoryLedger;
  private readonly guard: Guard;

  constructor(private readonly policy: Policy = loadPolicy('balanced')) {
    this.ledger = new MemoryLedger(policy);
    this.guard = new Guard(policy.guard);
  }

  /** `scores` are a model's probabilities for the policy's questions. */
  decide(request: EmbeddedCall, scores?: Record<string, number>): DecisionEvent {
    const { agent_id, session_id, scope, tool, input, cwd, workspace, attended, principal } =
      embeddedCall.parse(request);
    const location = { cwd: cwd ?? undefined, workspace: workspace ?? undefined };
    const origin = {
      agent_id,
      session_id,
      scope: scope ?? defaultScope,
      principal: principal ?? undefined,
    };
    const call = { ...origin, tool, input: input ?? {}, location, attended: attended ?? undefined };
    const judgeCall = scores === undefined ? undefined : () => this.toJudgment(scores);
    return this.ledger.decideToolCall(this.guard, call, Date.now(), judgeCall).event;
  }

  /** Adds a prompt to the session, for the restrictions that it states or lifts. */
  addInstruction(request: InstructionRequest): void {
    const parsed = instructionRequest.parse(request);
    const { agent_id, session_id, scope, task } = parsed;
    const author = getInstructionAuthor(agent_id, parsed.task_author);
    const instruction = { agent_id, session_id, author, scope: scope ?? undefined };
    this.ledger.recordInstruction(instruction, task, Date.now());
  }

  /** Reports what became of the call that `decide` returned `decision` for, and the tool's `result`. */
  recordOutcome(decision: DecisionEvent, outcome: CallOutcome, result?: unknown): void {
    outcomeRequest.shape.outcome.parse(outcome);
    this.ledger.recordOutcome(decision, outcome, Date.now(), result);
  }

  /** A human repair: closes the agent's breaches and strikes in `scope`. */
  restore(agent_id: string, scope: string = defaultScope): void {
    this.ledger.applyOverride({ action: 'restore', agent_id, scope }, 'embedded', Date.now());
  }

  private toJudgment(allScores: Record<string, number> | null): Judgment {
    const entries = Object.keys(getPolicyQuestions(this.policy)).map(
      (id) => [id, allScores?.[id]] as const,
    );
    const isValid = entries.every(
      ([, score]) => typeof score === 'number' && score >= 0 && score <= 1,
    );
    if (!isValid) return { status: 'failed', cause: 'invalid_answer' };
    const scores = Object.fromEntries(entries) as Record<string, number>;
    return { status: 'answered', model: 'embedded', wording: 'embedded', scores };
  }
}
