import { parseJson } from '#common/json';
import type { Effect } from '#guard';
import type { DecisionEvent } from '#kernel';
import { placeholder } from '#redaction';
import { resetBudget } from '../expression/budget.js';
import { evaluateCondition } from '../expression/compile.js';
import type { CompiledWindow } from '../compile-rules.js';
import { encodeInteger } from '../numbers.js';
import { buildCallVariables } from '../variables.js';
import type { ItemFields } from './window-log.js';

const itemCharactersMax = 32_000;

/** A window's fields for a call, or false if its `when` excludes the call. */
export type WindowEntry = ItemFields | false;

/** Windows read the stored call, so they hold no secret and the ledger can fill them again. */
export function buildWindowVariables(decision: DecisionEvent, payload = '{}'): object {
  const { input, effects = [] } = parseJson(payload) as { input?: unknown; effects?: Effect[] };
  resetBudget();
  return buildCallVariables(decision, input, effects, decision.at);
}

/** A field that cannot be evaluated is left out, as a missing argument is. */
function evaluateFields({ fields }: CompiledWindow, variables: object): Record<string, unknown> {
  const entries = fields.flatMap(([name, expression]) => {
    try {
      return [[name, expression.evaluate(variables)] as const];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(entries);
}

/** A redacted value would differ from the same secret in a later call, so it is left out too. */
function encodeValue(_key: string, value: unknown): unknown {
  if (value === placeholder || (Array.isArray(value) && value.includes(placeholder)))
    return undefined;
  // JSON has no `Infinity`, and its null would add nothing to a sum.
  if (value === Infinity) return Number.MAX_VALUE;
  return typeof value === 'bigint' ? encodeInteger(value) : value;
}

export function evaluateEntry(window: CompiledWindow, getVariables: () => object): WindowEntry {
  if (!window.condition && window.fields.length === 0) return {};
  const variables = getVariables();
  try {
    if (!evaluateCondition(window.condition, variables)) return false;
  } catch {
    return null;
  }
  if (window.fields.length === 0) return {};
  const fields = evaluateFields(window, variables);
  if (Object.values(fields).every(Number.isFinite)) return fields;
  // The round trip gives this replica the values that the others load.
  const json = JSON.stringify(fields, encodeValue);
  return json.length > itemCharactersMax ? null : (JSON.parse(json) as ItemFields);
}
