import { formatIsoTime } from '#common/text';
import type { DelegationView } from '#contract';
import { type Delegation, matchesAny } from '#kernel';
import { type Caller, canAccessScope } from '../auth/caller.js';

export const toDelegationResponse = (delegation: Delegation): DelegationView => ({
  event_id: delegation.id,
  agent_id: delegation.path,
  by: delegation.by,
  parent: delegation.parent ?? null,
  binds: delegation.binds ?? null,
  tools: delegation.tools ?? null,
  scopes: delegation.scopes ?? null,
  expires_at: delegation.until === undefined ? null : formatIsoTime(delegation.until),
});

/** Whether the delegation applies in any of the caller's scopes. Both sides may be patterns. */
export const isDelegationVisible = (caller: Caller, { binds = ['*'] }: Delegation): boolean =>
  binds.some((scope) => canAccessScope(caller, scope)) ||
  (caller.scopes ?? []).some((scope) => matchesAny(scope, binds));
