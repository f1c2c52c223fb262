import {
  buildDecisionHistory,
  computeDefaultExpiry,
  getFactsAt,
  getFactsOnClock,
  fromPpm,
  initialGlobalState,
  initialState,
  findJudgmentBypass,
  getPolicyQuestions,
  record,
  computeRelations,
  getRootAgentId,
  systemChainId,
  clampTime,
} from '#kernel';
import { loadPolicy, parsePolicy } from '#policy';
import { defaultOrigin } from './steps.js';

const customRule =
  'guard: { rules: [{ id: wipe, tool: wipe, class: catastrophic, advice: Stop. }] }';

/** In `balanced`, the guard rule `wipe` is the policy's own. Any other counts as built in. */
export const policies = {
  balanced: parsePolicy(`extends: balanced\nname: balanced\n${customRule}`, 'balanced.yaml'),
  r2r: loadPolicy('r2r'),
};

export const extendBalanced = (yaml) =>
  parsePolicy(`extends: balanced\nname: changed\n${yaml}`, 'changed.yaml');

const by = { key_id: 'k1', name: 'ana' };

const toCallOrigin = ({ agent, session, scope }) => ({
  agent_id: agent,
  session_id: session,
  scope,
});

function createJudgment(jev, policy) {
  if (['rate_limited', 'overloaded', 'too_long', 'incomplete'].includes(jev))
    return { status: 'failed', cause: jev };
  if (jev === 'failed') return { status: 'failed', cause: 'timeout' };
  if (jev === 'absent') return { status: 'off' };
  const scores = Object.keys(getPolicyQuestions(policy)).map((kind) => [
    kind,
    fromPpm(jev[kind] ?? 0),
  ]);
  return { status: 'answered', model: 'mock', wording: '1', scores: Object.fromEntries(scores) };
}

/** Runs steps through the real kernel, with in-memory state. */
class KernelHarness {
  events = [];
  /** For each step: its time, its agent's state before and after, and the events it recorded. */
  records = [];
  #states = new Map();
  #clockMs = 0;

  constructor(policy) {
    this.policy = policy;
  }

  run(...steps) {
    for (const step of steps.flat()) this.#runStep(step);
    return this;
  }

  get last() {
    return this.records.at(-1).events.at(-1);
  }

  get verdict() {
    return `${this.last.verdict} ${this.last.reason}`;
  }

  getState(agent = defaultOrigin.agent) {
    return this.#states.get(getRootAgentId(agent)) ?? initialState;
  }

  get globalState() {
    return this.getState(systemChainId).facts.regime ?? initialGlobalState;
  }

  listEvents(agent) {
    return this.events.filter((event) => getRootAgentId(event.agent_id) === getRootAgentId(agent));
  }

  getHistory(id) {
    return buildDecisionHistory(
      this.events.filter((event) => event.id === id || event.about === id),
    );
  }

  getRelations(fields) {
    const origin = { ...defaultOrigin, ...fields };
    const state = this.getState(origin.agent);
    return computeRelations(
      getFactsAt(state.facts, clampTime(state, this.#clockMs)),
      toCallOrigin(origin),
    );
  }

  #runStep(step) {
    this.#clockMs = step.atMs ?? this.#clockMs;
    const id = step.id ?? `step-${this.records.length}`;
    const before = this.getState(step.agent);
    const nowMs = clampTime(before, this.#clockMs);
    const command = { id, type: step.type, agent_id: step.agent, ...this.#buildBody(step, nowMs) };
    const context = {
      now: this.#clockMs,
      policy: this.policy,
      globalState: this.globalState,
      newId: () => `${id}-lapse`,
    };
    const { state: after, events } = record(before, command, context);
    this.#states.set(getRootAgentId(step.agent), after);
    this.events.push(...events);
    this.records.push({ step, nowMs, command, context, before, after, events });
  }

  #buildBody(step, nowMs) {
    switch (step.type) {
      case 'call':
        return this.#buildCall(step, nowMs);
      case 'evidence':
        return this.#buildEvidence(step, nowMs);
      case 'override': {
        const { action, scope, tools, only, keeps, supervisionMs } = step;
        const supervision_seconds = supervisionMs === undefined ? undefined : supervisionMs / 1_000;
        return { action, scope, tools, only, keeps, supervision_seconds, by };
      }
      case 'review':
        return {
          verdict: step.verdict,
          false_alarm: step.isFalseAlarm,
          by,
          call: this.getHistory(step.about),
        };
      case 'outcome':
        return { outcome: step.outcome, by, call: this.getHistory(step.about) };
      case 'delegation': {
        const { parent, binds, tools, scopes, expiresAtMs: until } = step;
        return { parent, binds, tools, scopes, until, by };
      }
      case 'grant':
        return { grant: { ...step.target, rule: step.rule, until: step.expiresAtMs }, by };
      case 'shadow':
        return { target: step.target, on: step.on, by };
      case 'reliability': {
        const { source, kind, model, rule, scopes, correct, total } = step;
        return { tallies: [{ source, kind, model, rule, scopes, correct, total }] };
      }
      case 'instruction':
        return { session_id: step.session, author: 'user', digest: step.digest };
      case 'expire_holds':
        return { about: step.about, history: this.getHistory(step.about) };
      default:
        return {};
    }
  }

  #buildCall(step, now) {
    const [rule, ...also] = step.rules;
    const call = {
      ...toCallOrigin(step),
      tool: step.tool,
      guard: {
        class: step.guard,
        rule,
        also,
        ...(step.deletes && { deletes: true }),
        ...(step.reach && { reach: step.reach }),
      },
      attended: step.attended,
      ruleMatches: step.policyRule && [{ id: 'generated', ...step.policyRule }],
      context: this.policy.context.enabled ? step.context : undefined,
      digest: () => [step.agent, step.scope, step.tool, step.input].join(' '),
    };
    const { policy, globalState } = this;
    const bypass = findJudgmentBypass(getFactsOnClock(this.getState(step.agent), now), call, {
      now,
      policy,
      globalState,
    });
    return { ...call, judgment: bypass ?? createJudgment(step.jev, policy) };
  }

  #buildEvidence(step, nowMs) {
    const finding = {
      source: step.source,
      kind: step.kind,
      confidence_ppm: step.confidence,
      reliability_ppm: step.reliability,
      expires_at: step.expiresAtMs ?? computeDefaultExpiry(nowMs, this.policy),
    };
    return { scope: step.scope, finding, call: step.about && this.getHistory(step.about) };
  }
}

export const createHarness = (policy) => new KernelHarness(policy);
export const runSteps = (...steps) => createHarness(policies.balanced).run(...steps);
