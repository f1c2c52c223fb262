import { isDeepStrictEqual } from 'node:util';
import { type CallFacts, isContextQuestion } from '#context';
import { type AnswerMap, type Answers, getQuestionKey, type Question } from '#guard';
import type { WorkspaceAnswers } from '#guard';
import type { WorkspaceInspector } from './inspector.js';

/** Each round lets the guard follow one more level of scripts, tasks or links. */
const roundsMax = 16;

/** The answers that one call has collected, over the rounds of its classification. */
export class AnswerSet {
  private fromWorkspace: AnswerMap = {};
  private fromContext: AnswerMap = {};
  private roundCount = 0;

  get answers(): Answers {
    const values = { ...this.fromWorkspace, ...this.fromContext };
    return { values, isTruncated: this.roundCount >= roundsMax };
  }

  /** Asks `inspector` the new questions. Returns whether the call must be classified again. */
  async inspectWorkspace(inspector: WorkspaceInspector, facts: CallFacts): Promise<boolean> {
    const open = facts.questions.filter(
      (question): question is Question<keyof WorkspaceAnswers> =>
        !isContextQuestion(question) && !(getQuestionKey(question) in this.fromWorkspace),
    );
    if (open.length === 0 || this.roundCount >= roundsMax) return false;
    const entries = await Promise.all(
      open.map(
        async (question) =>
          [
            getQuestionKey(question),
            await inspector.answerQuestion(question, facts.workspace),
          ] as const,
      ),
    );
    this.fromWorkspace = { ...this.fromWorkspace, ...Object.fromEntries(entries) };
    if (entries.every(([, answer]) => answer === undefined)) return false;
    this.roundCount += 1;
    return true;
  }

  /** Whether a classification that asked `questions` had the context's `current` answers to them. */
  isCurrent(questions: Question[], current: AnswerMap): boolean {
    if (Object.keys(current).length + Object.keys(this.fromContext).length === 0) return true;
    const isSame = (key: string): boolean => isDeepStrictEqual(this.fromContext[key], current[key]);
    return this.roundCount >= roundsMax || questions.map(getQuestionKey).every(isSame);
  }

  /** Replaces the context's answers to `questions`. */
  update(questions: Question[], current: AnswerMap): void {
    const keys = questions.filter(isContextQuestion).map(getQuestionKey);
    const entries = keys.map((key) => [key, current[key]] as const);
    this.fromContext = { ...this.fromContext, ...Object.fromEntries(entries) };
    this.roundCount += 1;
  }
}
