import { z } from 'zod';
import { identifier, timestamp } from './fields.js';

export const consoleLink = z.object({
  token: z.string().describe('Works once. Open the console at /#token=TOKEN'),
  expires_at: timestamp,
});
export type ConsoleLink = z.infer<typeof consoleLink>;

export const consoleSessionRequest = z.strictObject({ token: identifier });
export type ConsoleSessionRequest = z.infer<typeof consoleSessionRequest>;

export const consoleSession = z.object({
  proof: z.string().describe('Send it as x-standing-proof, together with the cookie'),
  expires_at: timestamp,
});
export type ConsoleSession = z.infer<typeof consoleSession>;

export const signedOut = z.object({ status: z.literal('signed_out') });
export type SignedOut = z.infer<typeof signedOut>;

export const statsQuery = z.strictObject({
  period: z.enum(['hour', 'day', 'week']).default('day'),
});
export type StatsQuery = z.infer<typeof statsQuery>;

const verdictCounts = z.object({ allow: z.int(), ask: z.int(), deny: z.int() });
const milliseconds = z.number().nullable();

export const stats = z
  .object({
    step_seconds: z.int(),
    steps: z.array(verdictCounts.extend({ at: timestamp })).describe('The last is under way'),
    totals: verdictCounts,
    latency_ms: z
      .object({ p50: milliseconds, p95: milliseconds, p99: milliseconds })
      .describe('Inside the service, Jev included. Rounded up, by 10% at most'),
    jev: z.object({ answered: z.int(), failed: z.int(), input_tokens: z.int() }),
  })
  .describe("Of every replica. A crash loses that replica's last few seconds");
export type Stats = z.infer<typeof stats>;
