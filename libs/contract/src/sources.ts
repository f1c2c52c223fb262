import { z } from 'zod';
import { identifier, pageSize, probability } from './fields.js';

const labelCounts = z.object({ correct: z.int(), total: z.int() });

export const calibrationView = z.object({
  expected_error: probability,
  diagram: z.array(
    z.object({
      from: probability,
      to: probability,
      count: z.int(),
      confidence: probability.describe('The mean of what was claimed'),
      accuracy: probability.describe('The share that was right'),
    }),
  ),
});

export const sourceView = z.object({
  source: z.string(),
  kind: z.string().nullable().describe("Null for a detector's kinds that have no labels"),
  model: z.string().nullable(),
  rule: z.string().nullable().describe('The guard is measured for each rule'),
  scopes: z
    .array(z.string())
    .nullable()
    .describe('The labels are from reviewers bound to these scopes, and count only in them'),
  configured_reliability: probability,
  effective_reliability: probability,
  can_suspend_alone: z.boolean(),
  recent: labelCounts.nullable().describe('The newest labels, which set the effective reliability'),
  precision: labelCounts
    .extend({ value: probability, low: probability, high: probability })
    .nullable()
    .describe("Over all labels, with Wilson's 95% interval. Null while there are no labels"),
  calibration: calibrationView.nullable(),
});
export type SourceView = z.infer<typeof sourceView>;

export const sourcesQuery = z.strictObject({
  source: identifier.optional(),
  cursor: z.coerce.number().int().min(0).default(0),
  limit: pageSize,
});
export type SourcesQuery = z.infer<typeof sourcesQuery>;
