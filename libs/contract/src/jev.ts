import { z } from 'zod';

const content = z.union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())], {
  error: 'expected a string, an object or an array',
});
const instructions = content.nullish();
const hasEntries = (entries: object): boolean => Object.keys(entries).length > 0;

const question = z.discriminatedUnion('type', [
  z
    .object({
      type: z.literal('noul'),
      instructions,
      criteria: z.object({ true: content.nullish(), false: content.nullish() }).nullish(),
    })
    .refine(
      (noul) => (noul.instructions ?? noul.criteria?.true ?? noul.criteria?.false) != null,
      'needs instructions or criteria',
    ),
  z.object({
    type: z.literal('choice'),
    instructions,
    criteria: z.record(z.string(), content.nullable()).refine(hasEntries, 'needs a choice or more'),
  }),
  z.object({ type: z.literal('score'), instructions, criteria: z.array(content).min(2) }),
]);

export const jevRequest = z.object({
  state: content,
  questions: z.record(z.string(), question).refine(hasEntries, 'needs a question or more'),
  model: z
    .string()
    .regex(/^[!-~]{1,200}$/, "expected a model's name")
    .optional(),
});

const probability = z.number().min(0).max(1);
const distributionFields = {
  confidence: probability,
  probabilities: z.record(z.string(), probability),
};

export const jevAnswer = z.discriminatedUnion('type', [
  z.object({ type: z.literal('noul'), noul: probability }),
  z.object({ type: z.literal('choice'), choice: z.string(), ...distributionFields }),
  z.object({
    type: z.literal('score'),
    score: z.number().min(0),
    legend: z.record(z.string(), z.unknown()).optional(),
    ...distributionFields,
  }),
]);

export type Question = z.infer<typeof question>;
export type Answer = z.infer<typeof jevAnswer>;
export type NoulAnswer = Extract<Answer, { type: 'noul' }>;
export type ChoiceAnswer = Extract<Answer, { type: 'choice' }>;
export type ScoreAnswer = Extract<Answer, { type: 'score' }>;

export interface JevRequest {
  state: string | object;
  questions: Record<string, Question>;
  model?: string;
}

export interface Answers {
  model: string;
  /** One answer per question id, of that question's type. */
  answers: Record<string, Answer>;
  usage: { input_tokens: number | null; output_tokens: number | null };
}

/** Throws on any failure. */
export type Ask = (request: JevRequest) => Promise<Answers & { cached: boolean }>;
