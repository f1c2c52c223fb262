import { type AnswerMap, type ContextAnswers, getQuestionKey, type Question } from '#guard';
import type { Call } from '#kernel';
import { findLinks, findMoves } from './paths/aliases.js';
import { findDirectoryChanges, findPathChanges, findWrittenManifests } from './paths/changes.js';
import { findCreations } from './paths/creations.js';
import type { ContextReader } from './store/entries.js';

type Answerers = {
  [Kind in keyof ContextAnswers]: (
    context: ContextReader,
    call: Call,
    path: string,
  ) => ContextAnswers[Kind] | undefined;
};

const answerers: Answerers = {
  changes: findPathChanges,
  directoryChanges: findDirectoryChanges,
  links: findLinks,
  moves: findMoves,
  writtenManifests: findWrittenManifests,
  creations: findCreations,
};

export const isContextQuestion = (question: Question): question is Question<keyof ContextAnswers> =>
  Object.hasOwn(answerers, question.kind);

/** The context's answers to the guard's `questions`. */
export function answerQuestions(
  context: ContextReader,
  call: Call,
  questions: Question[],
): AnswerMap {
  const answers: Record<string, AnswerMap[string]> = {};
  for (const question of questions.filter(isContextQuestion)) {
    const answer = answerers[question.kind](context, call, question.path);
    if (answer !== undefined) answers[getQuestionKey(question)] = answer;
  }
  return answers;
}
