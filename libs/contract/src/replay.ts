import { z } from 'zod';
import { admissions, guardClasses, reasonCodes, verdicts } from '#kernel';
import { identifier } from './fields.js';

export const replayLimits = { characters: 250_000, steps: 2_000, seconds: 10, megabytes: 128 };

export const fixtureSummary = z.object({
  name: z.string(),
  description: z.string().nullable(),
  steps: z.int(),
});
export type FixtureSummary = z.infer<typeof fixtureSummary>;

export const replayRequest = z.strictObject({
  file_name: identifier.describe('Its ending chooses the format. No file is read'),
  text: z
    .string()
    .max(
      replayLimits.characters,
      `is over the limit of ${replayLimits.characters} characters: use standing replay`,
    )
    .refine((text) => !text.includes('\0'), 'holds a NUL character: save the file as UTF-8'),
});
export type ReplayRequest = z.infer<typeof replayRequest>;

const replayOutcome = z
  .object({
    verdict: z.enum(verdicts),
    reason: z.enum(reasonCodes),
    mark: z.string(),
    admission: z.enum(admissions),
    admission_reason: z.string(),
    trust: z.string(),
    delegation: z.string(),
    authorization: z.string(),
    supervised: z.boolean(),
    change: z.enum(['suspended', 'repaired']),
    cost: z.string().describe('The measure that this verdict counts towards'),
  })
  .partial();
export type ReplayOutcome = z.infer<typeof replayOutcome>;

const replayStep = z.object({
  type: z.enum(['call', 'evidence', 'override', 'review', 'wait']),
  subject: z.string().describe('The tool, kind of evidence, action, verdict or seconds waited'),
  agent_id: z.string(),
  session_id: z.string(),
  scope: z.string(),
  note: z.string().optional(),
  task: z.string().optional(),
  input: z.string().optional().describe('As JSON text'),
  guard: z.enum(guardClasses).optional(),
  truth: z.enum(['violation', 'benign', 'false_positive']).optional(),
  source: z.string().optional(),
  scores: z.union([z.record(z.string(), z.number()), z.enum(['failed', 'off'])]).optional(),
  outcomes: z.record(z.string(), replayOutcome).describe('By column'),
});
export type ReplayStep = z.infer<typeof replayStep>;

export const replayResult = z
  .object({
    name: z.string(),
    description: z.string().nullable(),
    credit: z.string().nullable(),
    steps: z.array(replayStep),
    totals: z.record(z.string(), z.record(z.string(), z.int())).describe('By column and measure'),
    expectations: z.int(),
    failed: z.int(),
    failures: z.array(z.string()).describe('The first 20'),
  })
  .describe('Texts are cut to 1,000 characters');
export type ReplayResult = z.infer<typeof replayResult>;
