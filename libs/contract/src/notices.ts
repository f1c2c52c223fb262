import { z } from 'zod';
import { pageSize, timestamp } from './fields.js';

export const noticesQuery = z.strictObject({
  cursor: z
    .string()
    .regex(/^\d{1,18}-\d{1,18}$/, 'must be the `next` of an earlier reply')
    .optional()
    .describe('The `next` of the last reply. Without it, the feed starts now'),
  wait_seconds: z.coerce
    .number()
    .min(0)
    .max(30, 'is over the limit of 30 seconds')
    .default(0)
    .describe('How long to wait if there is no notice yet'),
  limit: pageSize,
});
export type NoticesQuery = z.infer<typeof noticesQuery>;

export const notice = z.object({
  id: z.string(),
  type: z.enum([
    'suspended',
    'revoked',
    'restored',
    'reinstated',
    'review_waiting',
    'review_answered',
    'reliability_changed',
  ]),
  at: timestamp,
  agent_id: z.string(),
  scope: z.string(),
  event_id: z.string().describe('The ledger event that gave rise to it'),
  decision_id: z.string().nullable(),
  review_id: z.string().nullable().describe('The review that it opens or answers'),
  tool: z.string().nullable(),
  call: z.string().nullable().describe("The start of the call's input, without secrets"),
  by: z.string().nullable().describe('Whose key did it'),
  summary: z.string(),
  next_steps: z.array(z.string()).describe('For a person only: each holds a command'),
});
export type Notice = z.infer<typeof notice>;

export const noticePage = z.object({
  items: z.array(notice),
  next: z.string().describe('Pass it as `cursor`, also after an empty page'),
});
export type NoticePage = z.infer<typeof noticePage>;

/** The webhook's body, in the `json` format. */
export interface WebhookMessage {
  type: Notice['type'];
  timestamp: string;
  data: Notice;
}
