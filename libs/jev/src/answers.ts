import { z } from 'zod';
import { JevFailure, TruncatedStateFailure } from './failure.js';
import { type Answer, type Answers, jevAnswer, type Question } from '#contract/jev';

const tokens = z.int().min(0).nullable().default(null);

const responseBody = z.object({
  // Stored with every score, so it must be short and printable.
  model: z.string().regex(/^[ -~]{1,200}$/),
  answers: z.record(z.string(), z.unknown()),
  usage: z
    .object({ input_tokens: tokens, output_tokens: tokens, truncated: z.boolean().nullish() })
    .nullish(),
});

function parseOrThrow<T>(schema: z.ZodType<T>, value: unknown): T {
  const result = schema.safeParse(value);
  if (!result.success) throw new JevFailure('invalid_answer');
  return result.data;
}

function matchesQuestion(answer: Answer, question: Question): boolean {
  if (answer.type !== question.type) return false;
  if (answer.type === 'noul') return true;
  const labels = new Set(Object.keys(question.criteria ?? {}));
  return (
    Object.keys(answer.probabilities).every((label) => labels.has(label)) &&
    (answer.type === 'choice'
      ? Object.hasOwn(answer.probabilities, answer.choice)
      : answer.score <= labels.size - 1)
  );
}

const layaWindowTokens = [512, 1_024];
const questionTokensSpread = 96;

/**
 * Laya answers on a truncated state instead of returning an error. `LAYA_JEV_STRICT` hides its flag,
 * but `input_tokens` sums one sequence per question, of which the longest then fills the window.
 */
function isTruncated({ model, usage }: z.infer<typeof responseBody>, count: number): boolean {
  if (usage?.truncated != null) return usage.truncated;
  if (!model.startsWith('laya')) return false;
  return layaWindowTokens.some((windowTokens) => {
    const unusedTokens = windowTokens * count - (usage?.input_tokens ?? 0);
    return unusedTokens >= 0 && unusedTokens <= questionTokensSpread * (count - 1);
  });
}

/** The SDK does not validate the body of a 200 response. */
export function parseAnswers(body: unknown, questions: Record<string, Question>): Answers {
  const response = parseOrThrow(responseBody, body);
  if (isTruncated(response, Object.keys(questions).length)) throw new TruncatedStateFailure();
  const { model, answers, usage } = response;
  const entries = Object.entries(questions).map(([id, question]) => {
    const answer = parseOrThrow(jevAnswer, answers[id]);
    if (!matchesQuestion(answer, question)) throw new JevFailure('invalid_answer');
    return [id, answer] as const;
  });
  const { input_tokens = null, output_tokens = null } = usage ?? {};
  return { model, answers: Object.fromEntries(entries), usage: { input_tokens, output_tokens } };
}

export const modelList = z.object({ models: z.array(z.looseObject({ name: z.string() })) });
export type ModelList = z.infer<typeof modelList>;

const openRouterModel = z.object({
  id: z.string(),
  description: z.string().nullish(),
  created: z.number().min(0).max(1e11).nullish(),
});

/** OpenRouter lists every vendor's models, of which only TypeSafe's serve `/v1/systemone`. */
const openRouterModelList = z.object({ data: z.array(openRouterModel) }).transform(({ data }) => ({
  models: data
    .filter(({ id }) => id.includes('typesafe/'))
    .map(({ id, description, created }) => ({
      name: id,
      description: description ?? '',
      release_date: created ? new Date(created * 1_000).toISOString().slice(0, 10) : '',
    })),
}));

export const parseModelList = (body: unknown): ModelList =>
  parseOrThrow(z.union([modelList, openRouterModelList]), body);
