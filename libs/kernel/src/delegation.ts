import type { DelegationBody, LedgerEvent } from './events.js';
import { isSameOrDescendantAgent, matchesAny } from './agent-id.js';
import type { Delegation, Facts } from './state.js';
import type { Call } from './commands.js';

type DelegationKey = Pick<Delegation, 'path' | 'parent' | 'binds'>;

/** Each grantor has one delegation per agent, and cannot replace another grantor's. */
export const isSameDelegationKey = (next: DelegationKey, previous: DelegationKey): boolean =>
  next.path === previous.path &&
  next.parent === previous.parent &&
  JSON.stringify(next.binds) === JSON.stringify(previous.binds);

export function toDelegation(event: LedgerEvent<DelegationBody>): Delegation {
  const { id, agent_id: path, by, parent, binds, tools, scopes, until } = event;
  return {
    id,
    path,
    by: by.name,
    ...(parent !== undefined && { parent }),
    ...(binds && { binds }),
    ...(tools && { tools }),
    ...(scopes && { scopes }),
    ...(until !== undefined && { until }),
  };
}

export function applyDelegation(facts: Facts, event: LedgerEvent<DelegationBody>): Facts {
  const added = toDelegation(event);
  const delegations = event.ends
    ? facts.delegations.filter(({ id }) => id !== event.ends)
    : [...facts.delegations.filter((old) => !isSameDelegationKey(added, old)), added];
  return { ...facts, delegations };
}

/** Whether a delegation or a limit applies to `call` and does not permit it. */
export const exceedsDelegation = (
  { path, binds, tools, scopes, until = Infinity }: Omit<Delegation, 'by'>,
  call: Call,
  now: number,
): boolean =>
  isSameOrDescendantAgent(call.agent_id, path) &&
  matchesAny(call.scope, binds ?? ['*']) &&
  (now >= until ||
    !matchesAny(call.tool, tools ?? ['*']) ||
    !matchesAny(call.scope, scopes ?? ['*']));
