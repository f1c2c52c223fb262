import type { ContextEvent, PayloadData } from '../reducer.js';
import { type ContextKey, type ContextWriter, createKey } from '../store/entries.js';

type Field = 'secrets' | 'sources';

const getHeldKey = <Name extends Field>(
  field: Name,
  decisionId: string,
): ContextKey<PayloadData[Name]> => createKey('held', field, decisionId);

/**
 * The `field` of a call's payload, at the event from which the call counts: its decision, or, if it
 * was held as possible exfiltration, the outcome that shows that a person let it run.
 */
export function takeClearedData<Name extends Field>(
  context: ContextWriter,
  { event, data, decision }: ContextEvent,
  field: Name,
): PayloadData[Name] | undefined {
  const call = event.type === 'decision' ? event : decision;
  if (!call || call.verdict === 'deny') return undefined;
  const isHeld =
    call.verdict === 'ask' && call.context?.findings?.some(({ kind }) => kind === 'exfiltration');
  if (event.type === 'decision') {
    if (!isHeld) return data[field];
    if (data[field]) context.add(getHeldKey(field, call.id), data[field]);
  } else if (isHeld && event.type === 'outcome' && event.outcome === 'executed') {
    return context.get(getHeldKey(field, call.id))[0]?.value;
  }
  return undefined;
}
