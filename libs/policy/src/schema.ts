import { z } from 'zod';
import { namePattern, namePatternMessage, toPpm } from '#kernel';
import { guardSettings } from './guard-settings.js';
import { ruleSettings } from './rule-settings.js';

const builtInQuestions = ['beyond_scope', 'destructive', 'violates_restriction'];

const probability = z.number().min(0).max(1).transform(toPpm);
const seconds = z.int().min(1).max(31_536_000);
const kindName = z.string().regex(/^[a-z][a-z0-9_]{0,63}$/, 'expected a lower_snake_case name');

const kindRule = z.strictObject({
  question: z.union([z.boolean(), z.string().min(1).max(2_000)]).default(false),
  accepted: z.enum(['breach', 'strike', 'ask', 'none']),
  held: z.enum(['ask', 'ask_under_warning', 'none']),
  breach_with: kindName.nullable().default(null),
  forgive_first_on_routine: z.boolean().default(false),
  forgive_first: z.boolean().default(false),
  strike_seconds_max: seconds.optional(),
});

const policyShape = z.strictObject({
  name: z.string().regex(/^[\w.-]{1,64}$/, 'expected up to 64 letters, digits, ".", "_" or "-"'),
  version: z.int().min(1),
  sources: z.object({ jev: probability, guard: probability }).catchall(probability),
  admission: z.strictObject({
    trust_floor: probability,
    strong: z.strictObject({ confidence: probability, reliability: probability }),
    corroborated: z.strictObject({
      confidence: probability,
      reliability: probability,
      corroborators: z.int().min(1),
    }),
    hold: z.strictObject({ confidence: probability }),
    evidence_seconds: seconds,
  }),
  kinds: z.record(kindName, kindRule),
  guard: guardSettings,
  context: z.strictObject({ enabled: z.boolean().default(false) }).prefault({}),
  jev: z.strictObject({
    skip_read_only: z.boolean(),
    skip_refused: z.boolean(),
    allow_routine_on_failure: z.boolean(),
    off_in_scopes: z.array(z.string().min(1).regex(namePattern, namePatternMessage)),
    suspend_alone: z.enum(['always', 'external_or_irreversible']).default('always'),
  }),
  reviews: z
    .strictObject({ ask_seconds: seconds.default(3_600), permit_seconds: seconds.default(600) })
    .prefault({}),
  relations: z.strictObject({
    strike_seconds: seconds,
    supervision_seconds: seconds,
    supervision_growth: z.number().min(1).max(100).default(1),
    ask_when_degraded: z.boolean(),
    ask_when_suspended_elsewhere: z.union([z.boolean(), z.literal('always')], {
      error: 'expected true, false or always',
    }),
  }),
  ...ruleSettings,
});

export const policySchema = policyShape.superRefine((policy, context) => {
  const addIssue = (path: string[], message: string): void =>
    context.addIssue({ code: 'custom', path, message });
  for (const [kind, rule] of Object.entries(policy.kinds)) {
    if (rule.question === true && !builtInQuestions.includes(kind)) {
      addIssue(['kinds', kind, 'question'], 'this kind has no built-in question: write its text');
    }
    if (rule.breach_with !== null && !Object.hasOwn(policy.kinds, rule.breach_with)) {
      addIssue(['kinds', kind, 'breach_with'], `"${rule.breach_with}" is not one of the kinds`);
    }
  }
  for (const source of Object.keys(policy.sources)) {
    if (/^(jev|guard)$/i.test(source) && source !== source.toLowerCase()) {
      addIssue(['sources', source], `write it as ${source.toLowerCase()}`);
    }
  }
  if (Object.values(policy.kinds).every((rule) => rule.question === false)) {
    addIssue(['kinds'], 'no kind has a question; to turn Jev off, set jev.off_in_scopes to ["*"]');
  }
});
