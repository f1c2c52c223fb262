import { parseJson } from '#common/json';
import type { Answers } from '#guard';
import { type Call, getProjectScope, getRootAgentId } from '#kernel';
import type { GuardSettings, Judgment, Policy } from '#kernel';
import { type Configuration, getRuleSet } from '#rules';
import type { AnswerSet } from './answer-set.js';
import { BackfillCache, type PastEvents } from './backfills.js';
import type { ClassifiedCall } from './classify.js';
import type { Judge, SessionContext } from './judge.js';
import { createAnswerSet, type DecisionRequest, prepareCall } from './prepare.js';
import { type DecisionOutcome, type PreparedCall, recordDecision } from './record.js';
import type { LedgerStore } from './store.js';

const attemptsMax = 5;

export interface EngineDependencies {
  store: LedgerStore;
  /** `classifyAndRedactCall`, on the thread that the host chooses. */
  classifyCall(
    request: DecisionRequest,
    settings: GuardSettings,
    answers: Answers | undefined,
  ): ClassifiedCall | Promise<ClassifiedCall>;
  /** Without one, the guard and the context are the only sources of evidence. */
  judge: Judge | undefined;
  loadSession(call: Call, stateVersion: number, policy: Policy): Promise<SessionContext>;
  pastEvents: PastEvents;
}

/** Classifies, plans, judges and records a call against a durable store. */
export class Engine {
  private readonly backfills: BackfillCache;

  constructor(private readonly dependencies: EngineDependencies) {
    this.backfills = new BackfillCache(dependencies.pastEvents);
  }

  /** Returns `policy_changed` if the policy was switched during each of `attemptsMax` attempts. */
  async decideCall(request: DecisionRequest): Promise<DecisionOutcome> {
    const { store, judge } = this.dependencies;
    for (let attempt = 0; attempt < attemptsMax; attempt++) {
      const configuration = store.activeConfiguration;
      const { policy } = configuration;
      const answerSet = createAnswerSet(policy);
      let judgment: Judgment | undefined = judge ? undefined : { status: 'off' };
      let prepared = await this.classifyCall(request, configuration, answerSet);
      let outcome = await this.writeDecision(prepared, judgment);
      // `answerSet` bounds the rounds, and a call is judged once.
      while (!outcome.event && outcome.status !== 'policy_changed') {
        if (outcome.status === 'needs_answers') {
          answerSet!.update(prepared.analysis!.facts.questions, outcome.answers);
          prepared = await this.classifyCall(request, configuration, answerSet);
        } else if (outcome.status === 'needs_backfill') {
          await this.backfills.load(getRootAgentId(request.agent_id), outcome.context);
        } else {
          // The write stored the instruction.
          request = { ...request, instruction: undefined };
          prepared.instruction = undefined;
          if (store.activeConfiguration.policy !== policy) break;
          const judged = { ...prepared, payload: outcome.payload };
          judgment = await this.judgeCall(request, judged, outcome.stateVersion, policy);
        }
        outcome = await this.writeDecision(prepared, judgment);
      }
      if (outcome.event) return outcome;
    }
    return { status: 'policy_changed' };
  }

  private async classifyCall(
    request: DecisionRequest,
    configuration: Configuration,
    answerSet: AnswerSet | undefined,
  ): Promise<PreparedCall> {
    const { inspector } = request;
    const settings = getRuleSet(configuration).getGuardSettings(getProjectScope(request));
    let classified: ClassifiedCall;
    do classified = await this.dependencies.classifyCall(request, settings, answerSet?.answers);
    while (inspector && (await answerSet?.inspectWorkspace(inspector, classified.facts)));
    return prepareCall(request, classified, configuration, answerSet);
  }

  /** Runs between two writes, so that a slow model delays no other call's commit. */
  private async judgeCall(
    { requiresTask }: DecisionRequest,
    { call, payload }: PreparedCall,
    stateVersion: number,
    policy: Policy,
  ): Promise<Judgment> {
    const session = await this.dependencies.loadSession(call, stateVersion, policy);
    if (requiresTask && session.instructions.length === 0)
      return { status: 'failed', cause: 'no_task' };
    const { input, cwd } = parseJson(payload!.text) as { input: unknown; cwd?: string };
    return this.dependencies.judge!.judgeCall({ ...call, input, cwd }, session, policy);
  }

  private async writeDecision(
    prepared: PreparedCall,
    judgment?: Judgment,
  ): Promise<DecisionOutcome> {
    const { call, payload, instruction } = prepared;
    let outcome!: DecisionOutcome;
    const { event } = await this.dependencies.store.write({
      root: getRootAgentId(call.agent_id),
      id: call.id,
      idempotencyKey: call.retry?.key,
      characterCount: (payload?.text.length ?? 0) + (instruction?.text.text.length ?? 0),
      execute: (context) =>
        (outcome = recordDecision(context, prepared, judgment, this.backfills)).event,
    });
    // After a lost commit reply, the store returns the stored event without calling `execute` again.
    if (event?.type !== 'decision' || event.id !== call.id) return outcome;
    return { status: 'recorded', event, details: outcome.event && outcome.details };
  }
}
