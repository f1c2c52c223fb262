import { z } from 'zod';
import { agentId, limits, pattern, nonEmptyText, timestamp } from './fields.js';

/** Per root agent. Operators and agents have separate quotas of this size. */
export const delegationsMax = 100;
const patternsMax = 100;

const patterns = z.array(pattern).max(patternsMax);

export const delegationRequest = z
  .strictObject({
    agent_id: agentId,
    tools: patterns.describe('The tools that it may use').nullish(),
    scopes: patterns.describe('The scopes that it may work in').nullish(),
    seconds: z.int().min(1).max(31_536_000).describe('After this, it may do nothing').nullish(),
    reason: nonEmptyText.max(limits.noteCharacters).nullish(),
  })
  .refine(({ tools, scopes, seconds }) => Boolean(tools ?? scopes ?? seconds), {
    error: 'give at least one of tools, scopes and seconds',
  });
export type DelegationRequest = z.infer<typeof delegationRequest>;

export const delegationView = z.object({
  event_id: z.string(),
  agent_id: z.string(),
  by: z.string().describe('The name of the key that gave it'),
  parent: z.string().nullable().describe('The agent that gave it, if no person did'),
  binds: z
    .array(z.string())
    .nullable()
    .describe('It holds only in these scopes, those of that key'),
  tools: z.array(z.string()).nullable(),
  scopes: z.array(z.string()).nullable(),
  expires_at: timestamp.nullable(),
});
export type DelegationView = z.infer<typeof delegationView>;
