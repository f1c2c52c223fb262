import type { TaskDecision, TaskPolicy, TaskRequest } from '#contract';
import type { Answers, Ask, Question } from '#contract/jev';
import { fromPpm, toPpm } from '#kernel';
import { redactText } from '#redaction';
import { truncateText } from '#common/text';
import type { Provider } from './provider.js';
import { selectFailureAction, selectTaskAction, type TaskPrediction } from './rules.js';

export interface TaskOutcome extends Omit<TaskDecision, 'trace_id' | 'task' | 'latency_ms'> {
  /** The questions sent to Jev and its response, if it answered. */
  exchange?: Answers & { questions: Record<string, Question> };
}

export type ScoredPrediction = Pick<TaskPrediction, 'value' | 'confidence'> & { raw_score: number };

export const emptyOutcome = {
  provider: 'none',
  cached: false,
  value: null,
  raw_score: null,
  confidence: 0,
  checkpoint_or_model: null,
} as const;

interface JudgeOptions {
  provider: Provider;
  query: Parameters<Ask>[0];
  predict: (answers: Answers['answers']) => ScoredPrediction;
}

/** Never rejects: an error of `provider` or `predict` resolves to the `on_provider_error` action. */
export async function judgeTask(
  policy: TaskPolicy,
  request: TaskRequest,
  { provider, query, predict }: JudgeOptions,
): Promise<TaskOutcome> {
  try {
    const { cached, ...response } = await provider.ask(query);
    const prediction = predict(response.answers);
    return {
      provider: provider.name,
      cached,
      checkpoint_or_model: response.model,
      ...prediction,
      ...selectTaskAction(policy, { ...request, ...prediction }),
      exchange: { ...response, questions: query.questions },
    };
  } catch (error) {
    const cause = truncateText(redactText(error instanceof Error ? error.message : 'failed'), 200);
    return { ...emptyOutcome, ...selectFailureAction(policy, cause) };
  }
}

/** Without rounding, 1 - 0.07 is below a threshold of 0.93. */
export const roundToPpm = (fraction: number): number => fromPpm(toPpm(fraction));

/** `confidence` is that of the returned `value`, so that a confident `false` can match a rule. */
export const toBooleanPrediction = (noul: number): ScoredPrediction & { value: boolean } => ({
  value: noul >= 0.5,
  raw_score: noul,
  confidence: roundToPpm(Math.max(noul, 1 - noul)),
});
