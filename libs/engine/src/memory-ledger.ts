import { MemoryContext } from '#context';
import type { Guard } from '#guard';
import {
  type AgentState,
  type DecisionHistory,
  buildDecisionHistory,
  type CallOutcome,
  type Command,
  type InstructionBody,
  type DecisionEvent,
  type Finding,
  initialGlobalState,
  initialState,
  type Judgment,
  type LedgerEvent,
  type OverrideBody,
  type Policy,
  getRootAgentId,
  clampTime,
} from '#kernel';
import { applyCommand } from './append.js';
import { type BackfillSource, emptyBackfill } from './backfills.js';
import { classifyAndRedactCall } from './classify.js';
import { createInstructionPayload } from './instruction.js';
import { deriveResultFacts, recordOutcome } from './outcome.js';
import type { UnjudgedCall } from './plan.js';
import { createAnswerSet, type DecisionRequest, prepareCall } from './prepare.js';
import { type DecisionOutcome, type PreparedCall, recordDecision } from './record.js';
import type { SaltedPayload } from './salted-payload.js';
import type { WriteContext } from './store.js';

type WithoutEventId<T> = T extends unknown ? Omit<T, 'id'> : never;

/** The engine over in-memory state, for callers that have a call's scores without any I/O. */
export class MemoryLedger {
  /** No command here changes it: a caller that simulates reliability counts assigns it. */
  globalState = initialGlobalState;
  transitionCount = 0;
  private readonly states = new Map<string, AgentState>();
  private readonly contexts = new Map<string, MemoryContext>();
  private readonly histories = new Map<string, LedgerEvent[]>();
  private readonly payloads = new WeakMap<LedgerEvent, string>();
  private readonly findPayload = (event: LedgerEvent): string | undefined =>
    this.payloads.get(event);
  private readonly startTimes = new Map<string, number>();
  private readonly backfills: BackfillSource = {
    find: (root) => ({ ...emptyBackfill, startedAt: this.startTimes.get(root) }),
  };
  private lastId = 0;
  private readonly createId = (): string => `e${++this.lastId}`;

  /** A simulation that repeats its calls passes a memoized `classifyCall`. */
  constructor(
    private readonly policy: Policy,
    private readonly classifyCall = classifyAndRedactCall,
  ) {}

  getState(agentId: string): AgentState {
    return this.states.get(getRootAgentId(agentId)) ?? initialState;
  }

  /** Calls `judgeCall` only if the plan needs a judgment. Without it, no model is a source. */
  decideToolCall(
    guard: Guard,
    call: Omit<DecisionRequest, 'id' | 'inspector'>,
    now: number,
    judgeCall?: () => Judgment,
  ): DecisionOutcome & { status: 'recorded' | 'duplicate' } {
    const request = { id: this.createId(), ...call };
    const answerSet = createAnswerSet(this.policy);
    const configuration = { policy: this.policy, globalState: this.globalState };
    for (;;) {
      const classified = this.classifyCall(guard, request, answerSet?.answers);
      const prepared = prepareCall(request, classified, configuration, answerSet);
      const outcome = this.recordCall(prepared, now, judgeCall);
      if (outcome.event) return outcome;
      if (outcome.status === 'needs_answers')
        answerSet!.update(classified.facts.questions, outcome.answers);
    }
  }

  /** Like `decideToolCall`, for a scripted call that has a class and no text. */
  decideCall(
    call: WithoutEventId<UnjudgedCall>,
    now: number,
    judgeCall?: () => Judgment,
  ): DecisionEvent {
    const prepared = { call: { id: this.createId(), ...call }, policyDigest: this.policy.digest };
    return this.recordCall(prepared, now, judgeCall).event!;
  }

  /** Returns the command's own event, if it produced one. */
  record(
    command: WithoutEventId<Command>,
    now: number,
    payload?: SaltedPayload,
  ): LedgerEvent | undefined {
    return this.append({ id: this.createId(), ...command }, now, payload);
  }

  recordInstruction(
    instruction: Omit<InstructionBody, 'type'> & { agent_id: string },
    task: string,
    now: number,
  ): void {
    this.record({ type: 'instruction', ...instruction }, now, createInstructionPayload(task));
  }

  /** `result` is the tool's result. */
  recordOutcome(
    decision: DecisionEvent,
    outcome: CallOutcome,
    now: number,
    result?: unknown,
  ): void {
    const call = buildDecisionHistory(this.histories.get(decision.id) ?? [decision]);
    const { agent_id } = decision;
    const by = { key_id: 'memory', name: agent_id };
    const facts = deriveResultFacts({ result, guard: decision.guard });
    const command = { type: 'outcome', id: this.createId(), agent_id, outcome, by, call } as const;
    recordOutcome(this.createContext(agent_id, now), command, { result, facts });
  }

  /** Records an override and then the repair, which the server runs as a job. */
  applyOverride(
    override: Omit<OverrideBody, 'type' | 'by'> & { agent_id: string },
    keyId: string,
    now: number,
  ): void {
    this.record({ type: 'override', ...override, by: { key_id: keyId, name: 'operator' } }, now);
    this.record({ type: 'repair', agent_id: override.agent_id }, now);
  }

  /** `decisionId`, if given, must have been passed to `retainHistory`. */
  recordEvidence(
    { agent_id, scope }: { agent_id: string; scope: string },
    finding: Finding,
    decisionId: string | undefined,
    now: number,
  ): LedgerEvent & { type: 'evidence' } {
    const call = decisionId === undefined ? undefined : this.getDecisionHistory(decisionId);
    const event = this.record({ type: 'evidence', agent_id, scope, finding, call }, now);
    return event as LedgerEvent & { type: 'evidence' };
  }

  /** Most decisions are never referenced again, so a history is retained only on request. */
  retainHistory(event: LedgerEvent): void {
    this.histories.getOrInsert(event.id, [event]);
  }

  getDecisionHistory(id: string): DecisionHistory {
    return buildDecisionHistory(this.histories.get(id) ?? []);
  }

  private recordCall(
    prepared: PreparedCall,
    now: number,
    judgeCall: (() => Judgment) | undefined,
  ): DecisionOutcome {
    const { agent_id } = prepared.call;
    const judgment = judgeCall ? undefined : ({ status: 'off' } as const);
    const outcome = recordDecision(
      this.createContext(agent_id, now),
      prepared,
      judgment,
      this.backfills,
    );
    if (outcome.status !== 'needs_judgment') return outcome;
    // The first attempt recorded the instruction.
    const judged = { ...prepared, instruction: undefined };
    return recordDecision(this.createContext(agent_id, now), judged, judgeCall!(), this.backfills);
  }

  private getAgentContext(agentId: string): MemoryContext {
    return this.contexts.getOrInsertComputed(getRootAgentId(agentId), () => new MemoryContext());
  }

  private createContext(agentId: string, now: number): WriteContext {
    const state = this.getState(agentId);
    return {
      state,
      agentContext: this.getAgentContext(agentId).begin(now),
      now: clampTime(state, now),
      policy: this.policy,
      globalState: this.globalState,
      getHistory: (id) => this.histories.get(id) ?? [],
      findPayload: this.findPayload,
      findByIdempotencyKey: () => undefined,
      record: (command, payload) => this.append(command, now, payload),
    };
  }

  private append(command: Command, now: number, payload?: SaltedPayload): LedgerEvent | undefined {
    const context = {
      now,
      policy: this.policy,
      globalState: this.globalState,
      newId: this.createId,
      findPayload: this.findPayload,
    };
    const agentContext = this.getAgentContext(command.agent_id);
    const transaction = agentContext.begin(now);
    const before = this.getState(command.agent_id);
    const { state, events } = applyCommand(before, transaction, command, payload, context);
    agentContext.commit(transaction);
    this.startTimes.getOrInsert(getRootAgentId(command.agent_id), now);
    this.states.set(getRootAgentId(command.agent_id), state);
    for (const { transitions } of events) this.transitionCount += transitions.length;
    const event = events.find(({ id }) => id === command.id);
    if (event && payload) this.payloads.set(event, payload.text);
    if (event && 'about' in event && event.about) this.histories.get(event.about)?.push(event);
    return event;
  }
}
