import { z } from 'zod';
import { identifier, limits, nonEmptyText, recordId } from './fields.js';

/** The scope of a proxy request. `jev.off_in_scopes` can keep its text from Jev. */
export interface Scoped {
  scope?: string;
}

export const uncertaintyFlag = z.object({
  action: z.literal('ask'),
  noul: z.number().optional(),
  margin: z.number().optional(),
});
export type AskMark = z.infer<typeof uncertaintyFlag>;

const tokens = z.int().nullable();
const usage = z.object({ input_tokens: tokens, output_tokens: tokens });

export const proxyReply = z.object({
  model: z.string(),
  answers: z.record(z.string(), z.looseObject({ type: z.enum(['noul', 'choice', 'score']) })),
  usage,
  governed: z
    .record(z.string(), uncertaintyFlag)
    .nullable()
    .describe('The uncertain answers, if any'),
  cached: z.boolean(),
  latency_ms: z.number(),
  trace_id: z.string(),
});
export type ProxyReply = z.infer<typeof proxyReply>;

export const tracesQuery = z.object({
  limit: z.coerce.number().int().min(1).max(limits.pageItems).default(20),
  cursor: recordId.optional().describe('The last trace_id of the page before'),
});
export type TracesQuery = z.infer<typeof tracesQuery>;

export const traceSummary = z.object({
  trace_id: z.string(),
  task: z.string(),
  action: z.string(),
  confidence: z.number().nullable(),
  latency_ms: z.number(),
  input_preview: z.string().nullable().describe('Null if the text was erased, or never kept'),
  model: z.string().nullable(),
  provider: z.string(),
  timestamp_iso: z.string(),
  cached: z.boolean(),
  merged: z.boolean(),
  caller: z.string().describe("The key's name"),
  scope: z.string(),
  human_label: z.string().nullable(),
});
export type TraceSummary = z.infer<typeof traceSummary>;

export const traceView = traceSummary.extend({
  decision_value: z.union([z.string(), z.number(), z.boolean()]).nullable(),
  raw_score: z.number().nullable(),
  ...usage.shape,
  reason: z.string().nullable(),
  context: z.unknown(),
  client_id: z.string().nullable(),
  input: z.unknown(),
  questions: z.unknown(),
  answers: z.unknown(),
  labels: z.array(z.object({ label: z.string().nullable(), by: z.string(), at: z.string() })),
});
export type TraceView = z.infer<typeof traceView>;

export const feedbackRequest = z.object({ trace_id: identifier, label: nonEmptyText.max(500) });
export type FeedbackRequest = z.infer<typeof feedbackRequest>;

export const feedbackReply = z.object({
  status: z.literal('recorded'),
  trace_id: z.string(),
  compared: z
    .boolean()
    .describe('Whether it names a possible answer, and so counts in calibration'),
});
export type FeedbackReply = z.infer<typeof feedbackReply>;

const batcher = z
  .object({ total_requests: z.int(), total_batches: z.int(), avg_batch_size: z.number() })
  .describe('Calls that missed the cache, and the upstream requests that they were merged into');

export const proxyMetrics = z.object({
  total_logged_decisions: z.int(),
  expected_calibration_error: z.number().nullable(),
  compared_labels: z.int(),
  calibration_bins: z.array(
    z.object({
      from: z.number(),
      to: z.number(),
      count: z.int(),
      confidence: z.number(),
      accuracy: z.number(),
    }),
  ),
  action_distribution: z.record(z.string(), z.int()),
  cache_hits: z.int(),
  merged_requests: z.int(),
  p95_latency_ms: z.number().nullable().describe('Rounded up, by 10% at most'),
  input_tokens: z.int().describe('Spent upstream: hits and merged calls spend none'),
  output_tokens: z.int(),
  batcher,
});
export type ProxyMetrics = z.infer<typeof proxyMetrics>;

const providerHealth = z.object({
  status: z.enum(['healthy', 'unhealthy', 'unconfigured']),
  latency_ms: z.number().nullable(),
  message: z.string(),
  details: z.object({ url: z.string(), model: z.string(), circuit: z.string() }),
});
export type ProviderHealth = z.infer<typeof providerHealth>;

export const providers = z.object({
  active_provider: z.literal('jev'),
  health: providerHealth,
  batcher_stats: batcher.extend({ current_window_ms: z.number(), current_queue_depth: z.int() }),
});
export type Providers = z.infer<typeof providers>;

export const readiness = z.object({ ready: z.boolean(), provider: providerHealth });
export type Readiness = z.infer<typeof readiness>;
