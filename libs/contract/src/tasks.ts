import { z } from 'zod';
import { guardClasses } from '#kernel';
import { identifier, limits, probability, nonEmptyText } from './fields.js';

export const shellGuardTask = 'shell-guard';
export const defaultClientId = 'default';

export const taskKinds = ['bool', 'choice', 'score'] as const;
export type TaskKind = (typeof taskKinds)[number];

/** Actions that allow nothing and discard nothing. Only these are valid after a failure. */
export const failSafeActions = ['ask', 'deny', 'escalate', 'abstain', 'keep'] as const;
export const taskActions = ['allow', 'continue', 'truncate', 'drop', ...failSafeActions] as const;
export type TaskAction = (typeof taskActions)[number];

const caseInsensitiveText = z.string('is required, as text').trim().toLowerCase();
const action = caseInsensitiveText.pipe(z.enum(taskActions));
const failSafeAction = caseInsensitiveText.pipe(
  z.enum(failSafeActions, `a failure may only end in ${failSafeActions.join(', ')}`),
);
const taskName = caseInsensitiveText.regex(
  /^[\w.-]{1,64}$/,
  'expected up to 64 letters, digits, ".", "_" or "-"',
);
const threshold = z.number('expected a number from 0 to 1, such as 0.85').min(0).max(1).optional();
const promptText = nonEmptyText.max(limits.noteCharacters);
const taskValue = z.union([z.boolean(), z.number(), z.string()]);

// An empty condition is rejected: ignoring it would widen the rule.
const taskRule = z.strictObject({
  when: z
    .strictObject({
      value: taskValue.optional(),
      confidence_gte: threshold,
      confidence_gt: threshold,
      confidence_lte: threshold,
      confidence_lt: threshold,
      score_gte: threshold,
      score_lt: threshold,
      context: z
        .record(z.string(), z.unknown())
        .refine(
          (context) => Object.keys(context).length > 0,
          'is empty, so it would match everything',
        )
        .optional(),
    })
    .refine((when) => Object.keys(when).length > 0, 'needs at least one condition'),
  then: action,
});
export type TaskRule = z.infer<typeof taskRule>;

const rules = z.array(taskRule).max(100).default([]);

export const taskPolicy = z.strictObject({
  task: taskName,
  version: z.int().min(1).default(1),
  description: promptText.nullish(),
  kind: caseInsensitiveText.pipe(z.enum(taskKinds)).nullish(),
  question: promptText.describe('What Jev is asked about `input` and `context`').nullish(),
  levels: z.array(promptText).min(2).max(10).describe("A score's levels, lowest first").nullish(),
  rules,
  default_action: action.default('ask'),
  client_overrides: z
    .record(identifier, z.strictObject({ rules, default_action: action.optional() }))
    .refine((clients) => Object.keys(clients).length <= 200, 'is over the limit of 200 clients')
    .default({}),
  on_provider_error: failSafeAction.default('ask'),
  on_stale_calibration: failSafeAction.optional(),
  on_unrouted_task: failSafeAction.optional(),
  require_local: z.boolean().describe('Only Laya, at STANDING_LAYA_URL, is asked').optional(),
});
export type TaskPolicy = z.infer<typeof taskPolicy>;

export const taskRequest = z
  .strictObject({
    task: taskName,
    kind: caseInsensitiveText.pipe(z.enum(taskKinds)),
    input: z.string('is required, as text').regex(/\S/, 'must not be empty'),
    choices: z.array(nonEmptyText).min(2).max(255).nullish(),
    client_id: identifier.describe("Whose override applies. An agent key's is its own").nullish(),
    provider: z.enum(['auto', 'jev', 'laya'], 'expected auto, jev or laya').nullish(),
    context: z.record(z.string(), z.unknown()).nullish(),
    idempotency_key: identifier.describe('Makes a retry safe').nullish(),
  })
  .refine(({ kind, choices }) => (kind === 'choice') === (choices != null), {
    path: ['choices'],
    error: 'the kind choice needs them, and no other kind takes them',
  })
  .refine(({ choices }) => !choices || new Set(choices).size === choices.length, {
    path: ['choices'],
    error: 'must differ from each other',
  })
  .refine(
    ({ task, input }) => task !== shellGuardTask || Buffer.byteLength(input) <= limits.commandBytes,
    { path: ['input'], error: 'is over the limit of 1 MiB for a shell command' },
  );
export type TaskRequest = z.infer<typeof taskRequest>;

export const taskDecision = z.object({
  trace_id: z.string(),
  task: z.string(),
  provider: z.enum(['guard', 'jev', 'laya', 'none']),
  cached: z.boolean(),
  value: taskValue.nullable().describe('Null when there is no answer'),
  raw_score: z.number().nullable(),
  confidence: probability,
  action: z.enum(taskActions),
  latency_ms: z.number(),
  checkpoint_or_model: z.string().nullable(),
  reason: z.string(),
  guard: z.object({ class: z.enum(guardClasses), rule: z.string(), advice: z.string() }).optional(),
});
export type TaskDecision = z.infer<typeof taskDecision>;

export const taskList = z.object({ tasks: z.record(z.string(), taskPolicy) });
export type TaskList = z.infer<typeof taskList>;

export const taskSource = z.strictObject({
  policy: z.union(
    [z.string().max(200_000), z.record(z.string(), z.unknown())],
    'expected a task policy, as an object or as YAML text',
  ),
});
export type TaskSource = z.infer<typeof taskSource>;

export const taskRegistration = z.object({
  status: z.literal('registered'),
  task: z.string(),
  warnings: z.array(z.string()),
});
export type TaskRegistration = z.infer<typeof taskRegistration>;

export const selfTestReport = z.object({
  all_passed: z.boolean(),
  overall_status: z.enum(['OPERATIONAL', 'DEGRADED']),
  checks: z.array(
    z.object({
      name: z.string(),
      endpoint: z.string(),
      status: z.enum(['PASS', 'WARN', 'FAIL']),
      latency_ms: z.number(),
      detail: z.string(),
    }),
  ),
});
export type SelfTestReport = z.infer<typeof selfTestReport>;
