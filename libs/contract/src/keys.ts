import { z } from 'zod';
import {
  agentId,
  identifier,
  literalName,
  pageSize,
  pattern,
  probability,
  recordId,
  timestamp,
} from './fields.js';

export const roles = ['agent', 'gateway', 'source', 'reviewer', 'admin'] as const;
export type Role = (typeof roles)[number];

const builtInSources = ['jev', 'guard', 'human', 'admin'];

const name = identifier.describe('Who or what holds the key').nullish();
const scopes = z.array(pattern).min(1).max(200).nullish();
const setsTask = z.boolean().describe('False leaves the task for a gateway to set').nullish();

export const keyRequest = z.discriminatedUnion('role', [
  z.strictObject({
    role: z.literal('agent'),
    name,
    scopes,
    agent_id: agentId.check(literalName),
    sets_task: setsTask,
  }),
  z.strictObject({ role: z.literal('gateway'), name, scopes, sets_task: setsTask }),
  z.strictObject({
    role: z.literal('source'),
    name,
    scopes,
    source: identifier.refine(
      (source) => !builtInSources.includes(source.toLowerCase()),
      `must not be one of Standing's own: ${builtInSources.join(', ')}`,
    ),
    reliability: probability,
  }),
  z.strictObject({ role: z.literal('reviewer'), name, scopes }),
  // No scopes: an admin could make itself a key without them.
  z.strictObject({ role: z.literal('admin'), name }),
]);
export type KeyRequest = z.infer<typeof keyRequest>;

export const keyView = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(roles),
  agent_id: z.string().nullable(),
  source: z.string().nullable(),
  reliability: probability.nullable(),
  scopes: z.array(z.string()).nullable(),
  sets_task: z.boolean(),
  created_at: timestamp,
  revoked_at: timestamp.nullable(),
});
export type KeyView = z.infer<typeof keyView>;

export const newKey = keyView.extend({ key: z.string().describe('Shown only this once') });
export type NewKey = z.infer<typeof newKey>;

export const keysQuery = z.object({ cursor: recordId.optional(), limit: pageSize });
export type KeysQuery = z.infer<typeof keysQuery>;
