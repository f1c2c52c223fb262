import { createParamDecorator } from '@nestjs/common';
import { type Actor, isSameOrDescendantAgent, matchesAny } from '#kernel';
import { HttpError } from '../platform/http/http-error.js';
import type { KeyEntity } from './key.entity.js';

/** The API key that authenticated a request. */
export type Caller = Omit<KeyEntity, 'hash' | 'created_at' | 'revoked_at'> & {
  /** The request came through the home's Unix socket, so the caller's files are on this machine. */
  isLocal?: boolean;
};

/** A caller with no stored key, and so no agent or scope restriction. */
export function createUnboundCaller(id: string, role: Caller['role'], sets_task: boolean): Caller {
  const restrictions = { agent_id: null, source: null, reliability_ppm: null, scopes: null };
  return { id, name: id, role, ...restrictions, sets_task };
}

export const CurrentCaller = createParamDecorator(
  (_data, context) => context.switchToHttp().getRequest<{ caller: Caller }>().caller,
);

export const canActAsAgent = (caller: Caller, agentId: string): boolean =>
  caller.agent_id === null || isSameOrDescendantAgent(agentId, caller.agent_id);

export const canAccessScope = (caller: Caller, scope: string): boolean =>
  caller.scopes === null || matchesAny(scope, caller.scopes);

export function requireAgent(caller: Caller, agentId: string): void {
  if (canActAsAgent(caller, agentId)) return;
  throw new HttpError(403, `agent_id: this key is for ${caller.agent_id} and its sub-agents only.`);
}

export function requireScope(caller: Caller, scope: string): void {
  if (canAccessScope(caller, scope)) return;
  throw new HttpError(403, `scope: this key is bound to ${caller.scopes?.join(', ')}.`);
}

export const toActor = ({ id, name }: Caller): Actor => ({ key_id: id, name });
