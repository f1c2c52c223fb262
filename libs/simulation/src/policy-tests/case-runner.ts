import { isDeepStrictEqual } from 'node:util';
import { defaultScope } from '#contract';
import { getCallIdentity, MemoryLedger } from '#engine';
import { Guard } from '#guard';
import type { Call, DecisionEvent } from '#kernel';
import { type Configuration, getRuleSet } from '#rules';
import type { TestFile, TestStep } from './schema.js';

type CallStep = Extract<TestStep, { call: string }>;

/** The scope whose project file a test file names. */
export const projectScope = defaultScope;

function describeMismatch(event: DecisionEvent, expected: CallStep['expect']): string | undefined {
  const actual = {
    verdict: event.verdict,
    reason: event.reason,
    rules: event.rules?.toSorted() ?? [],
    reviewers: event.reviewers ?? 0,
  };
  const isMet = Object.entries(expected ?? {}).every(([key, value]) =>
    isDeepStrictEqual(
      Array.isArray(value) ? value.toSorted() : value,
      actual[key as keyof typeof actual],
    ),
  );
  if (isMet) return undefined;
  const formatValues = (values: object): string =>
    Object.entries(values)
      .map(([key, value]) =>
        key === 'verdict' ? String(value) : `${key} ${JSON.stringify(value).replaceAll('"', '')}`,
      )
      .join(', ');
  const { reviewers, ...shown } = actual;
  return `expected ${formatValues(expected!)}, but got ${formatValues(reviewers > 0 ? actual : shown)}`;
}

/** Runs the steps of one case through the engine, on an empty ledger and with no model. */
export class CaseRunner {
  private readonly ledger: MemoryLedger;
  private now: number;
  private lastStopped: DecisionEvent | undefined;

  constructor(
    private readonly configuration: Configuration,
    private readonly file: TestFile,
    private readonly matchedRuleIds: Set<string>,
  ) {
    this.ledger = new MemoryLedger(configuration.policy);
    this.ledger.globalState = configuration.globalState;
    this.now = Date.parse(file.start);
  }

  /** Returns why the step failed, if it did. */
  runStep(step: TestStep): string | undefined {
    const { ledger, now } = this;
    if ('call' in step) {
      for (let count = 1; count <= step.repeat; count++) {
        const failure = this.runCall(step);
        if (failure) return step.repeat > 1 ? `call ${count}: ${failure}` : failure;
      }
    } else if ('wait' in step) this.now += step.wait * 1_000;
    else if ('review' in step) {
      if (!this.lastStopped) return 'no earlier call was stopped, so there is nothing to review';
      const { id, agent_id } = this.lastStopped;
      const [by, call] = [{ key_id: step.by, name: step.by }, ledger.getDecisionHistory(id)];
      ledger.record({ type: 'review', agent_id, verdict: step.review, by, call }, now);
    } else {
      const { agent_id, session_id, scope } = this.getOrigin(step);
      if ('prompt' in step)
        ledger.recordInstruction({ agent_id, session_id, author: 'user' }, step.prompt, now);
      else ledger.applyOverride({ action: step.override, agent_id, scope }, 'operator', now);
    }
    return undefined;
  }

  private getOrigin(
    step: TestFile['defaults'],
  ): Omit<Call, 'tool'> & { attended?: boolean; cwd?: string } {
    const defaults = { agent_id: 'agent', session_id: 'session', scope: projectScope };
    const { agent_id, session_id, scope, principal, attended, cwd } = {
      ...defaults,
      ...this.file.defaults,
      ...step,
    };
    return {
      agent_id,
      session_id,
      scope,
      principal,
      attended: attended ?? undefined,
      cwd: cwd ?? undefined,
    };
  }

  private runCall(step: CallStep): string | undefined {
    const { cwd, ...origin } = this.getOrigin(step);
    const call = { ...origin, tool: step.call, input: step.input ?? {} };
    const digest = (): string => JSON.stringify(getCallIdentity({ ...call, cwd }, call.scope));
    const guard = new Guard(getRuleSet(this.configuration).getGuardSettings(call.scope));
    const { event, details = [] } = this.ledger.decideToolCall(
      guard,
      { ...call, digest, location: { cwd } },
      this.now,
    );
    this.ledger.retainHistory(event);
    if (event.verdict !== 'allow') this.lastStopped = event;
    for (const { id, failed } of event.rule_matches ?? []) if (!failed) this.matchedRuleIds.add(id);
    const outcome = step.outcome ?? (step.result === undefined ? undefined : 'executed');
    if (outcome) this.ledger.recordOutcome(event, outcome, this.now, step.result);
    const mismatch = describeMismatch(event, step.expect);
    return mismatch && [`${mismatch}.`, ...details].join(' ');
  }
}
