import { z } from 'zod';
import { roles } from './keys.js';
import { shadowSummary } from './policies.js';

export const health = z.object({ status: z.literal('ok'), service: z.literal('standing') });
export type Health = z.infer<typeof health>;

export const jevStatus = z
  .object({
    url: z.string(),
    model: z.string(),
    circuit: z.enum(['closed', 'open', 'half_open']),
    requests: z.int(),
    merged: z.int(),
    failures: z.int(),
    last_failure: z.string().nullable(),
  })
  .nullable()
  .describe("Null when no key is set. The counts are this replica's, since it started");
export type JevStatus = z.infer<typeof jevStatus>;

export const status = z.object({
  version: z.string(),
  policy: z.string(),
  jobs: z.enum(['postgres', 'redis']),
  jev: jevStatus,
  caller: z.object({ name: z.string(), role: z.enum(roles), agent_id: z.string().nullable() }),
  agents: z.object({ total: z.int(), suspended: z.int(), revoked: z.int() }),
  shadow: shadowSummary,
});
export type Status = z.infer<typeof status>;
