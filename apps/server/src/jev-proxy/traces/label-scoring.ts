import type { Answer } from '#contract/jev';
import { toBooleanPrediction } from '#jev-proxy/tasks';
import type { LabelData, Value } from './trace.js';

export interface Prediction {
  value: Value;
  confidence: number;
  raw_score: number;
}

export function toPrediction(answer: Answer): Prediction {
  if (answer.type === 'noul') return toBooleanPrediction(answer.noul);
  const { confidence } = answer;
  return answer.type === 'choice'
    ? { value: answer.choice, confidence, raw_score: answer.probabilities[answer.choice]! }
    : { value: answer.score, confidence, raw_score: answer.score };
}

const booleanLabels = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** Scores `answer` against `label`. Returns {} if `label` is not an option, such as "denied". */
export function scoreLabel(answer: Answer, label: string): Omit<LabelData, 'by'> {
  const lowercaseLabel = label.toLowerCase();
  if (answer.type === 'noul') {
    const { value, confidence } = toPrediction(answer);
    const expected = booleanLabels.get(lowercaseLabel);
    return expected === undefined ? {} : { probability: confidence, correct: expected === value };
  }
  // Jev's `confidence` is rescaled, and is not the probability of being correct.
  const { probabilities } = answer;
  const options = Object.keys(probabilities);
  const expected = options.includes(label)
    ? label
    : options.find((option) => option.toLowerCase() === lowercaseLabel);
  if (expected === undefined) return {};
  const predicted =
    answer.type === 'choice'
      ? answer.choice
      : options.reduce((best, level) =>
          probabilities[level]! > probabilities[best]! ? level : best,
        );
  return { probability: probabilities[predicted]!, correct: expected === predicted };
}
