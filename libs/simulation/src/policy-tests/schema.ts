import { z } from 'zod';
import { isJsonObject } from '#common/json';
import { decideRequest } from '#contract';
import { outcomes, reasonCodes, reviewVerdicts, verdicts } from '#kernel';
import { createKeyword } from '#policy';

const stepKeys = ['call', 'wait', 'review', 'override', 'prompt'] as const;

const { agent_id, session_id, input, attended, cwd } = decideRequest.shape;

/** YAML parses `session_id: 2` as a number. */
const name = z.union([session_id, z.number().transform(String)], 'expected a name');

const origin = {
  agent_id: agent_id.optional(),
  session_id: name.optional(),
  scope: name.optional(),
  principal: name.optional(),
  attended,
  cwd,
};

const verdict = createKeyword(verdicts);

const expectation = z.union(
  [
    verdict.transform((value) => ({ verdict: value })),
    z.strictObject({
      verdict,
      reason: createKeyword(reasonCodes).optional(),
      rules: z.array(z.string()).optional(),
      reviewers: z.int().min(0).optional(),
    }),
  ],
  'expected allow, ask or deny, or a mapping with verdict and any of reason, rules and reviewers',
);

export const stepSchemas = {
  call: z.strictObject({
    ...origin,
    call: name,
    input,
    repeat: z.int().min(1).max(100_000).default(1),
    expect: expectation.optional(),
    outcome: createKeyword(outcomes).optional(),
    result: z.unknown().optional(),
  }),
  wait: z.strictObject({ wait: z.int('expected whole seconds').min(0).max(315_360_000) }),
  review: z.strictObject({ review: createKeyword(reviewVerdicts), by: name.default('reviewer') }),
  override: z.strictObject({
    ...origin,
    override: createKeyword(['restore', 'suspend', 'revoke']),
  }),
  prompt: z.strictObject({ ...origin, prompt: z.string() }),
};

export type TestStep = z.output<(typeof stepSchemas)[keyof typeof stepSchemas]>;

/** Selects the schema by key, since a union would report the errors of every kind of step. */
const step = z.unknown().transform((value, { issues }): TestStep => {
  const key = isJsonObject(value) ? stepKeys.find((each) => each in value) : undefined;
  const result = key && stepSchemas[key].safeParse(value);
  if (result?.success) return result.data;
  const message = `a step needs one of the keys ${stepKeys.join(', ')}`;
  issues.push(...((result?.error.issues ?? [{ code: 'custom', message }]) as typeof issues));
  return z.NEVER;
});

export const caseSchema = z.strictObject({
  name,
  steps: z.array(step, 'expected a list of steps'),
});

export const testFileSchema = z.strictObject({
  policy: z.string().describe('A shipped name, or a path relative to this file').optional(),
  project: z.string().describe('The path of a project file, taken as accepted').optional(),
  start: z.iso.datetime({ offset: true }).default('2027-01-04T09:00:00Z'),
  defaults: z.strictObject(origin).prefault({}),
  cases: z.array(caseSchema, 'expected a list of cases').min(1, 'expected at least one case'),
});

export type TestFile = z.output<typeof testFileSchema>;
