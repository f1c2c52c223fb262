import { z } from 'zod';
import { guardClasses, reasonCodes, reviewVerdicts, verdicts } from '#kernel';
import { evidenceView } from './decisions.js';
import {
  agentId,
  identifier,
  type Page,
  pageSize,
  nonEmptyText,
  recordId,
  timestamp,
} from './fields.js';
import { limits } from './limits.js';

const waitSecondsMax = 60;
const grantSecondsMax = 7 * 86_400;

export const reviewRequest = z
  .strictObject({
    verdict: z.enum(reviewVerdicts),
    reason: nonEmptyText.max(limits.noteCharacters).nullish(),
    false_alarm: z.boolean().describe('With `approve`: the findings were incorrect').nullish(),
  })
  .refine(({ verdict, false_alarm }) => !false_alarm || verdict === 'approve', {
    path: ['false_alarm'],
    error: 'goes only with the verdict approve',
  });
export type ReviewRequest = z.infer<typeof reviewRequest>;

export const review = z.object({
  id: z.string(),
  decision_id: z.string().describe('Or the id of evidence that named no call'),
  verdict: z.enum(reviewVerdicts),
  false_alarm: z.boolean(),
  by: z.string(),
  at: timestamp,
  permit: z.object({ expires_at: timestamp }).nullable(),
  is_partial: z.boolean().describe('The call still needs the approval of another reviewer'),
  state_version: z.int(),
});
export type Review = z.infer<typeof review>;

export const reviewCase = z.object({
  decision_id: review.shape.decision_id,
  status: z.enum([
    'waiting',
    'approved',
    'rejected',
    'breach',
    'answered_in_prompt',
    'declined',
    'expired',
    'restored',
    'not_queued',
  ]),
  agent_id: z.string(),
  session_id: z.string().nullable(),
  scope: z.string(),
  at: timestamp,
  is_breach: z.boolean(),
  expires_at: timestamp.nullable().describe('When an ask stops waiting'),
  call: z
    .object({
      tool: z.string(),
      input: z.record(z.string(), z.unknown()).nullable().describe('Null once erased'),
      cwd: z.string().nullable(),
      decision: z.enum(verdicts),
      reason: z.enum(reasonCodes),
      guard: z.object({ class: z.enum(guardClasses), rules: z.array(z.string()) }),
      matched: z.string().nullable().describe("The part that met the guard's rule"),
    })
    .nullable()
    .describe('Null for evidence that named no call'),
  instructions: z.array(z.object({ author: z.enum(['user', 'agent']), text: z.string() })),
  evidence: z.array(evidenceView),
  notes: z.array(z.string()).describe('What detectors wrote'),
  cut: z.boolean().describe('Text is left out here. Read the case by its id before judging it'),
  reviewers: z.int().describe('How many reviewers a rule requires, or 0'),
  first_approval: review.nullable().describe('If it requires two'),
  review: review.nullable(),
});
export type ReviewCase = z.infer<typeof reviewCase>;

export const reviewsQuery = z.strictObject({
  agent_id: agentId.describe('With its sub-agents').optional(),
  scope: identifier.optional(),
  kind: z.enum(['ask', 'breach']).optional(),
  order: z.enum(['asc', 'desc']).default('asc'),
  cursor: recordId.optional(),
  limit: pageSize,
});
export type ReviewsQuery = z.infer<typeof reviewsQuery>;

export const reviewQueue = z.object({
  items: z.array(reviewCase),
  next: z.string().nullable(),
  total: z.int().describe('On all pages'),
});
export type ReviewQueue = Page<ReviewCase> & { total: number };

export const reviewWaitQuery = z.strictObject({
  wait_seconds: z.coerce
    .number()
    .min(0)
    .max(waitSecondsMax, `is over the limit of ${waitSecondsMax} seconds`)
    .default(0),
});
export type ReviewWaitQuery = z.infer<typeof reviewWaitQuery>;

export const grantRequest = z.strictObject({
  rule: identifier.describe("The id of one of the guard's rules"),
  scope: identifier.refine((scope) => !scope.endsWith('*'), 'must be one scope, not a pattern'),
  agent_id: agentId.describe('With its sub-agents. By default, every agent').nullish(),
  seconds: z
    .int()
    .min(1)
    .max(grantSecondsMax, 'is over the limit of 7 days')
    .describe('By default, an hour')
    .nullish(),
  reason: reviewRequest.shape.reason,
});
export type GrantRequest = z.infer<typeof grantRequest>;

export const grantView = z.object({
  id: z.string(),
  rule: z.string(),
  scope: z.string(),
  agent_id: z.string().nullable(),
  expires_at: timestamp,
  by: z.string(),
});
export type GrantView = z.infer<typeof grantView>;

export const grantsQuery = reviewsQuery.pick({ scope: true, cursor: true, limit: true });
export type GrantsQuery = z.infer<typeof grantsQuery>;
