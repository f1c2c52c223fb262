import { parseJson } from '#common/json';
import { MemoryContext, type PayloadData } from '#context';
import type { DecisionEvent, DecisionHistory, LedgerEvent, Policy, RuleMatch } from '#kernel';
import { initialGlobalState } from '#kernel';
import { type Configuration, evaluateRules, evolveHistory } from '#rules';

/** Evaluates a policy's rules along one agent's chain, with windows of the replayed verdicts. */
export class RuleReplay {
  private readonly context = new MemoryContext();
  /** Without the stored state's projects and window origins, so that no window restarts. */
  private readonly configuration: Configuration;
  private startedAt: number | undefined;

  constructor(policy: Policy) {
    this.configuration = { policy, globalState: initialGlobalState };
  }

  /** The matches of project files stay as recorded, and so do all those of an erased call. */
  findMatches(decision: DecisionEvent, text: string | undefined): RuleMatch[] | undefined {
    const { rules } = this.configuration.policy;
    const kept = (decision.rule_matches ?? []).filter(
      ({ project, id }) => project || (!text && rules.some((rule) => rule.id === id)),
    );
    const matches =
      text && rules.length > 0 ? [...this.evaluateRules(decision, text), ...kept] : kept;
    return matches.length > 0 ? matches : undefined;
  }

  /** `text` is the payload of `event`, and `callText` that of the call that it is about. */
  addEvent(
    event: LedgerEvent,
    history: DecisionHistory | undefined,
    { text, callText = text }: Record<'text' | 'callText', string | undefined>,
  ): void {
    if (this.configuration.policy.rules.length === 0) return;
    const data = event.type === 'outcome' && text ? (JSON.parse(text) as PayloadData) : {};
    const transaction = this.context.begin(event.at);
    const recorded = { event, data, history, payload: callText };
    evolveHistory(transaction.createWriter(event), recorded, this.configuration);
    this.context.commit(transaction);
  }

  trackTime(at: number): void {
    this.startedAt ??= at;
  }

  private evaluateRules(decision: DecisionEvent, text: string): RuleMatch[] {
    const { input, effects = [] } = parseJson(text) as PayloadData & { input: unknown };
    const source = {
      ...this.configuration,
      context: this.context.begin(decision.at),
      now: decision.at,
      backfill: { changes: new Map(), startedAt: this.startedAt },
      supersedes: decision.supersedes,
    };
    return evaluateRules(decision, input, effects, source)?.matches ?? [];
  }
}
