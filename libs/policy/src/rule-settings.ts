import { z } from 'zod';
import { namePattern, namePatternMessage, verdicts } from '#kernel';

const limits = { rules: 2_000, windows: 64, fields: 32, expressionCharacters: 10_000 } as const;

/** YAML reads `true` and `500` as values, which are also valid CEL. */
const expression = z
  .union([z.string(), z.boolean(), z.number()], {
    error: 'expected a CEL expression; quote one that has ": " or starts with a bracket',
  })
  .transform(String)
  .pipe(z.string().trim().min(1, 'must not be empty').max(limits.expressionCharacters));

const name = z.string().trim().min(1, 'must not be empty').regex(namePattern, namePatternMessage);

const names = z
  .array(name, { error: 'expected a list of names, such as [a, b]' })
  .min(1, 'must not be empty; omit it to match every call')
  .optional();

const identifier = z
  .string()
  .regex(/^[a-z]\w{0,63}$/i, 'expected up to 64 letters, digits or "_", with a letter first');

/** One of `values`, in any letter case. */
export const createKeyword = <const Values extends readonly string[]>(
  values: Values,
): z.ZodType<Values[number]> =>
  z.preprocess(
    (value) => (typeof value === 'string' ? value.toLowerCase() : value),
    z.enum(values),
  );

const callFilter = {
  tools: names,
  agents: names,
  scopes: names,
  principals: names,
  when: expression.optional(),
};

const rule = z
  .strictObject({
    id: z.string().regex(/^[\w.-]{1,64}$/, 'expected up to 64 letters, digits, ".", "_" or "-"'),
    ...callFilter,
    effect: createKeyword(verdicts),
    message: z.string().trim().min(1, 'must not be empty').max(500).optional(),
    penalty: createKeyword(['strike', 'breach']).optional(),
    reviewers: z.literal([1, 2], 'expected 1 or 2').optional(),
    shadow: z.boolean().optional(),
  })
  .refine(({ effect, penalty }) => effect === 'deny' || !penalty, {
    path: ['penalty'],
    error: 'only a rule that denies has a penalty',
  })
  .refine(({ effect, reviewers }) => effect === 'ask' || !reviewers, {
    path: ['reviewers'],
    error: 'only a rule that asks has reviewers',
  });

const window = z.strictObject({
  ...callFilter,
  per: createKeyword(['agent', 'session', 'principal']),
  seconds: z.int().min(1).max(31_536_000),
  status: createKeyword(['allowed', 'executed', 'failed', 'refused']).prefault('allowed'),
  fields: z
    .record(identifier, expression)
    .refine(
      (fields) => Object.keys(fields).length <= limits.fields,
      `expected at most ${limits.fields} fields`,
    )
    .prefault({}),
});

/** The `history` and `rules` sections of a policy. */
export const ruleSettings = {
  history: z
    .record(identifier, window)
    .refine(
      (windows) => Object.keys(windows).length <= limits.windows,
      `expected at most ${limits.windows} windows`,
    )
    .default({}),
  rules: z.array(rule).max(limits.rules).default([]),
};
