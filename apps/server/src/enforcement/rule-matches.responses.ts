import { formatIsoTime, truncateText } from '#common/text';
import type { EventView, RuleMatchView } from '#contract';
import type { DecisionEvent } from '#kernel';
import type { RuleTrace } from '#rules';

const callCharactersMax = 200;

/** Empty once the decision's payload is erased. */
export const listRuleTraces = ({ text }: EventView): RuleTrace[] =>
  (text as { rules?: RuleTrace[] } | null)?.rules ?? [];

function toCountedCall(event: EventView): RuleMatchView['counted'][number] {
  const call =
    event.type === 'decision'
      ? `${event.tool} ${JSON.stringify(event.text?.input ?? {})}`
      : event.type;
  return {
    decision_id: event.id,
    at: formatIsoTime(event.at),
    call: truncateText(call, callCharactersMax),
  };
}

/** `counted` are the events that the caller may read. */
export function toRuleMatchResponses(
  decision: EventView & DecisionEvent,
  counted: EventView[],
): RuleMatchView[] {
  // Each match that does not allow has one trace, in the same order.
  const traces = listRuleTraces(decision).values();
  return (decision.rule_matches ?? []).map(({ id, effect, shadow = false }) => {
    const trace = effect === 'allow' ? undefined : traces.next().value;
    return {
      id,
      effect,
      shadow,
      when: trace?.when ?? null,
      error: trace?.error ?? null,
      values: trace?.values ?? {},
      counted: counted.filter((event) => trace?.counted.includes(event.id)).map(toCountedCall),
    };
  });
}
