import { defaultScope, type Role } from '#contract';
import type { Caller } from '../auth/caller.js';

/** In addition to `admin`. A `source` key may only report evidence. */
export const proxyRoles: readonly Role[] = ['agent', 'gateway', 'reviewer'];

/** The scope recorded for a call that names none: the key's first scope, if it is bound to any. */
export const getFallbackScope = (caller: Caller): string => caller.scopes?.[0] ?? defaultScope;
