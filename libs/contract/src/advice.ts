import { z } from 'zod';
import { identifier, probability, nonEmptyText, recordId } from './fields.js';

export const adviceLimits = { turns: 20_000, goalCharacters: 4_000, options: 255 } as const;

const isDistinct = (names: string[]): boolean => new Set(names).size === names.length;
const traceFields = { latency_ms: z.number(), trace_id: recordId };
const failure = z.string().nullable().describe('Why Jev gave no answer; null if it did');

export const turn = z.looseObject({
  role: identifier,
  content: z.unknown().optional().describe('Text, or content blocks'),
});
export type Turn = z.infer<typeof turn>;

export const pruneRequest = z.strictObject({
  turns: z.array(turn).max(adviceLimits.turns),
  goal: nonEmptyText.max(adviceLimits.goalCharacters).describe('What the rest of the work is for'),
});
export type PruneRequest = z.infer<typeof pruneRequest>;

const prunedTurn = z.object({
  turn_index: z.int(),
  action: z.enum(['keep', 'truncate', 'drop']),
  relevance_score: probability.nullable().describe('Null for a turn that was not scored'),
  reason: z.enum(['scored', 'protected', 'paired', 'not_judged']),
});
export type PrunedTurn = z.infer<typeof prunedTurn>;

export const pruneReply = z.object({
  pruned_turns: z.array(prunedTurn).describe('What became of each turn'),
  turns: z.array(turn).describe('Those that survive'),
  tokens: z
    .object({ before: z.int(), after: z.int(), saved: z.int() })
    .describe('An estimate: characters of JSON divided by 3.8'),
  requests: z.int().describe('How many were put to Jev, or to its cache'),
  failure: z.string().nullable().describe('The first cause for which Jev gave no answer'),
  ...traceFields,
});
export type PruneReply = z.infer<typeof pruneReply>;

const adviceFields = {
  confidence: probability.nullable(),
  action: z.string().describe("What the task's policy makes of the answer; ask on a failure"),
  reason: z.string(),
  failure,
  ...traceFields,
};

export const verifyRequest = z.strictObject({
  statement: nonEmptyText,
  context: z
    .union([z.string(), z.record(z.string(), z.unknown())])
    .nullish()
    .describe('What to check it against'),
});
export type VerifyRequest = z.infer<typeof verifyRequest>;

export const verifyReply = z.object({
  verified: z.boolean().nullable().describe('Null on a failure'),
  ...adviceFields,
});
export type VerifyReply = z.infer<typeof verifyReply>;

export const routeRequest = z
  .strictObject({
    query: nonEmptyText.optional().describe('What is to be routed'),
    task: nonEmptyText.optional().describe('Another name for query'),
    options: z
      .array(nonEmptyText)
      .min(2)
      .max(adviceLimits.options)
      .refine(isDistinct, 'must differ from each other'),
  })
  .refine(({ query, task }) => (query === undefined) !== (task === undefined), {
    path: ['query'],
    error: 'give either query or task',
  });
export type RouteRequest = z.infer<typeof routeRequest>;

export const routeReply = z.object({
  selected: z.string().nullable().describe('Null on a failure'),
  ...adviceFields,
});
export type RouteReply = z.infer<typeof routeReply>;

export const errorCost = z.enum(['low', 'medium', 'high']);
export type ErrorCost = z.infer<typeof errorCost>;

export const classifyRequest = z.strictObject({
  decision: nonEmptyText.describe('The question to settle'),
  state: nonEmptyText.describe('The facts that bear on it'),
  choices: z
    .array(z.strictObject({ id: identifier, description: nonEmptyText }))
    .min(2)
    .max(10)
    .refine((choices) => isDistinct(choices.map(({ id }) => id)), 'must have different ids'),
  errorCost: errorCost.describe('What a wrong route would cost. It sets the lowest threshold'),
  threshold: probability.optional().describe("Counts only above the error cost's floor"),
});
export type ClassifyRequest = z.infer<typeof classifyRequest>;

const recommendation = z.enum(['proceed', 'needs_deeper_review']);

export const classifyReply = z.object({
  route: z.string().nullable().describe('Null on a failure'),
  probabilities: z.record(z.string(), probability).nullable(),
  confidence: probability.nullable(),
  threshold: probability.describe('The one that was applied'),
  recommendation,
  failure,
  ...traceFields,
});
export type ClassifyReply = z.infer<typeof classifyReply>;

export const routeTakenRequest = z.strictObject({
  trace_id: recordId.describe('From the classification'),
  route: identifier.describe('The id of the choice that was finally taken'),
});
export type RouteTakenRequest = z.infer<typeof routeTakenRequest>;

export const routeTakenReply = routeTakenRequest.extend({ status: z.literal('recorded') });
export type RouteTakenReply = z.infer<typeof routeTakenReply>;

const routeCounts = z.object({
  classified: z.int(),
  proceeded: z.int(),
  labelled: z.int().describe('Classifications whose final route is recorded'),
  false_proceed: z
    .object({
      wrong: z.int(),
      total: z.int(),
      rate: probability,
      low: probability,
      high: probability,
    })
    .nullable()
    .describe("Of labelled proceeds, with Wilson's 95% interval. Null while there are none"),
});
export type RouteTally = z.infer<typeof routeCounts>;

export const routeReport = routeCounts.extend({ by_error_cost: z.record(errorCost, routeCounts) });
export type RouteReport = z.infer<typeof routeReport>;
