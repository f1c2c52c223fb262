// OpenID AuthZEN Authorization API 1.0. The specification requires ignoring unknown fields.
import { z } from 'zod';
import { isJsonObject } from '#common/json';
import { decision } from './decisions.js';

const batchItemsMax = 100;

// Validated without copying: a copy would drop keys such as `__proto__` that the tool sees.
const properties = z
  .unknown()
  .refine((value) => value === null || isJsonObject(value), 'must be an object')
  .meta({ type: 'object' })
  .nullish() as z.ZodOptional<z.ZodType<Record<string, unknown> | null>>;

const entity = z.object({ type: z.string().min(1), id: z.string().min(1), properties });

export const evaluationRequest = z.object({
  subject: entity,
  action: z.object({ name: z.string(), properties }),
  resource: entity,
  context: properties,
});
export type EvaluationRequest = z.infer<typeof evaluationRequest>;

const partialRequest = evaluationRequest.partial();

export const evaluationsRequest = partialRequest.extend({
  evaluations: z
    .array(z.unknown())
    .max(batchItemsMax, `is over the limit of ${batchItemsMax} items`)
    .pipe(z.array(z.looseObject({})))
    .nullish()
    .describe('Each item overrides the top-level keys that it has'),
  options: z
    .object({
      evaluations_semantic: z
        .enum(['execute_all', 'deny_on_first_deny', 'permit_on_first_permit'])
        .nullish(),
    })
    .nullish(),
});
export type EvaluationsRequest = z.infer<typeof evaluationsRequest>;

export const evaluation = z.object({
  decision: z.boolean().describe('True for `allow` alone'),
  context: z.union([
    decision.omit({ decision: true }).extend({ verdict: decision.shape.decision }),
    z.object({ error: z.object({ status: z.int(), message: z.string() }) }),
  ]),
});
export type Evaluation = z.infer<typeof evaluation>;

export const evaluations = z.union([z.object({ evaluations: z.array(evaluation) }), evaluation]);
export type Evaluations = z.infer<typeof evaluations>;

export const authzenConfiguration = z.object({
  policy_decision_point: z.string(),
  access_evaluation_endpoint: z.string(),
  access_evaluations_endpoint: z.string(),
});
export type AuthzenConfiguration = z.infer<typeof authzenConfiguration>;
