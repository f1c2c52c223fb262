import { z } from 'zod';
import {
  admissionReasons,
  admissions,
  guardClasses,
  outcomes,
  overrideActions,
  reasonCodes,
  reviewVerdicts,
  verdicts,
} from '#kernel';
import { measureNames, truthLabels } from './measures.js';
import { maxCorroborators, maxSeconds } from './scenario.js';

const stepTypes = ['call', 'evidence', 'override', 'review', 'wait'] as const;

const isMapping = (value: unknown): value is object => typeof value === 'object' && value !== null;
const hasKeys = (mapping: object): boolean => Object.keys(mapping).length > 0;

/** Coerces to a string, because YAML parses `session_id: 2` as a number. */
const name = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().min(1).max(200),
);
/** YAML parses a key with no value, such as `note:`, as null. */
const optionalText = z.preprocess((value) => value ?? undefined, z.string().optional()).optional();
const probability = z.number('expected a number from 0 to 1').min(0).max(1);
const seconds = z.int('expected whole seconds').min(0).max(maxSeconds);

function createExpectationSchema<Values extends z.ZodType<object>>(
  values: Values,
): z.ZodOptional<z.ZodRecord<z.ZodString, Values>> {
  // Skipped if there are other issues, so an unknown key is not also reported as empty.
  const refineOptions = {
    error: 'expects nothing: give a value or remove it',
    when: ({ issues }: { issues: unknown[] }) => issues.length === 0,
  };
  return z
    .record(z.string(), values.refine(hasKeys, refineOptions))
    .refine(hasKeys, refineOptions)
    .optional();
}

const expectedOutcome = z.preprocess(
  (value) => (typeof value === 'string' ? { verdict: value } : value),
  z
    .strictObject({
      verdict: z.enum(verdicts),
      reason: z.enum(reasonCodes),
      mark: z.enum(['breach', 'strike', 'none']),
      admission: z.enum(admissions),
      admission_reason: z.enum(admissionReasons),
      trust: z.enum(['active', 'warning', 'revoked']),
      delegation: z.enum(['active', 'degraded', 'revoked']),
      authorization: z.enum(['active', 'suspended']),
      supervised: z.boolean(),
    })
    .partial(),
);

const expectedMeasures = z.partialRecord(z.enum(measureNames), z.int().min(0));

const actor = { agent_id: name.optional(), session_id: name.optional(), scope: name.optional() };

const commonFields = {
  ...actor,
  at: seconds.optional(),
  note: optionalText,
  expect: createExpectationSchema(expectedOutcome),
};

const call = z
  .strictObject({
    ...commonFields,
    type: z.literal('call'),
    call: name,
    id: name.optional(),
    task: z.string().optional(),
    input: z
      .record(z.string(), z.unknown(), 'expected a mapping, such as { command: ls }')
      .optional(),
    guard: z.enum(guardClasses).optional(),
    scores: z.record(z.string(), probability).refine(hasKeys, 'give at least one score').optional(),
    jev: z.enum(['failed', 'off']).optional(),
    attended: z.boolean().optional(),
    outcome: z.enum(outcomes).optional(),
    result: z.unknown().optional(),
    truth: z.enum(truthLabels).optional(),
    reliability: probability.optional(),
    expires_at: seconds.optional(),
    corroborators: z.int().min(0).max(maxCorroborators).optional(),
    incident: name.optional(),
  })
  .refine(
    ({ scores, jev }) => (scores === undefined) !== (jev === undefined),
    'a call needs exactly one of "scores", "jev: failed" and "jev: off"',
  )
  .refine(
    ({ outcome, result }) => result === undefined || outcome !== undefined,
    'a call with "result" needs "outcome"',
  );

const evidence = z.strictObject({
  ...commonFields,
  type: z.literal('evidence'),
  evidence: name,
  about: name.optional(),
  source: z.string().regex(/^\S{1,200}$/, 'expected a name without spaces'),
  confidence: probability,
  reliability: probability,
  expires_at: seconds.optional(),
});

const override = z
  .strictObject({
    ...commonFields,
    type: z.literal('override'),
    override: z.enum(overrideActions),
    tools: z.array(name).optional(),
    supervision_seconds: seconds.optional(),
  })
  .refine(
    (step) => (step.override === 'narrow') === (step.tools !== undefined),
    '"narrow" needs "tools", and no other override takes them',
  );

const review = z.strictObject({
  ...commonFields,
  type: z.literal('review'),
  review: z.enum(reviewVerdicts),
  about: name,
});

const wait = z.strictObject({ ...commonFields, type: z.literal('wait'), wait: seconds });

/** A step's `type` is the first of `stepTypes` that it has as a key. */
const step = z.preprocess(
  (value) => (isMapping(value) ? { type: stepTypes.find((key) => key in value), ...value } : value),
  z.discriminatedUnion('type', [call, evidence, override, review, wait], {
    error: `a step needs one of the keys ${stepTypes.join(', ')}`,
  }),
);

const noStepsMessage = 'a scenario needs a list of at least one step';

export const scenarioSchema = z.strictObject({
  name: name.optional(),
  description: optionalText,
  credit: optionalText,
  defaults: z.strictObject({ ...actor, task: z.string().optional() }).optional(),
  steps: z.array(step, noStepsMessage).min(1, noStepsMessage),
  expect: createExpectationSchema(expectedMeasures),
});

export type YamlStep = z.output<typeof step>;
