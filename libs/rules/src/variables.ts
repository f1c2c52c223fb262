import type { Environment } from '@marcbachmann/cel-js';
import type { Effect } from '#guard';
import type { Call, GuardReport, HistoryWindow } from '#kernel';
import type { WindowDefinition } from './agent-record.js';
import { createCheckEnvironment } from './expression/environment.js';
import { convertRawNumbers } from './numbers.js';

export interface RuleCall extends Call {
  guard: GuardReport;
}

/** What every expression sees of a call. */
export interface CallVariables {
  tool: string;
  input: unknown;
  guard: {
    class: string;
    rule: string;
    external: boolean;
    effects: Omit<Effect, 'reach' | 'rule'>[];
  };
  /** For a rule, the caller adds the agent's record here and its windows to `history`. */
  agent: Record<string, unknown>;
  history: Record<string, unknown>;
  principal: string;
  now: Date;
}

export function buildCallVariables(
  { agent_id, session_id, scope, tool, principal = '', guard }: RuleCall,
  input: unknown,
  effects: Effect[],
  now: number,
): CallVariables {
  return {
    tool,
    input: convertRawNumbers(input),
    guard: {
      class: guard.class,
      rule: guard.rule ?? '',
      external: guard.reach === 'external',
      effects,
    },
    agent: { id: agent_id, session: session_id, scope },
    history: {},
    principal,
    now: new Date(now),
  };
}

const timestampType = 'google.protobuf.Timestamp';

/** Declares `CallVariables`, so that a misspelt name is an error when the policy loads. */
function createCallEnvironment(agentFields?: Record<string, string>): Environment {
  return createCheckEnvironment()
    .registerType('Effect', { fields: { action: 'string', resource: 'string' } })
    .registerVariable('tool', 'string')
    .registerVariable('input', 'map<string, dyn>')
    .registerVariable({
      name: 'guard',
      schema: { class: 'string', rule: 'string', external: 'bool', effects: 'list<Effect>' },
    })
    .registerVariable({
      name: 'agent',
      schema: { id: 'string', session: 'string', scope: 'string', ...agentFields },
    })
    .registerVariable('principal', 'string')
    .registerVariable('now', timestampType);
}

export const createWindowEnvironment = ({ status }: WindowDefinition): Environment =>
  status === 'executed'
    ? createCallEnvironment().registerVariable('result', 'dyn')
    : createCallEnvironment();

/** Numbers are `dyn`, because CEL's `==` and `in` otherwise refuse an int beside a double. */
export function createRuleEnvironment(windows: Record<string, HistoryWindow>): Environment {
  const record = { breaches: 'int', rejections: 'int', clean_calls: 'int', age_days: 'dyn' };
  const environment = createCallEnvironment(record);
  const schema = Object.entries(windows).map(([name, { fields }]) => {
    const fieldTypes = Object.fromEntries(Object.keys(fields).map((field) => [field, 'dyn']));
    environment.registerType(`Item_${name}`, { fields: { at: timestampType, ...fieldTypes } });
    return [name, { count: 'int', sum: fieldTypes, items: `list<Item_${name}>` }] as const;
  });
  return environment.registerVariable({ name: 'history', schema: Object.fromEntries(schema) });
}
