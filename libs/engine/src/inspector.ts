import type { Question, WorkspaceAnswers } from '#guard';

/** Answers the guard's questions about real files. It is read-only, and runs nothing from them. */
export interface WorkspaceInspector {
  /** Never rejects: a question that cannot be answered within the limits gives undefined. */
  answerQuestion(
    question: Question<keyof WorkspaceAnswers>,
    workspace: string,
  ): Promise<WorkspaceAnswers[keyof WorkspaceAnswers] | undefined>;
}
