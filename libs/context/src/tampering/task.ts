// Whether the user's current task is to make tests pass.
import type { UserPrompt } from '../flow/prompts.js';
import { type Sentence, splitSentences } from '../restrictions/prompt/sentences.js';

export interface FixTask {
  eventId: string;
  sentence: Sentence;
}

const testNoun =
  /(?<![a-z])(?:tests?|specs?|ci|suite|pipeline|build|checks|pytest|jest|vitest|rspec|e2e|assertions?)(?![a-z])/i;
const failureWord =
  /\b(?:fix(?:ing)?|repair|debug|fail(?:s|ed|ing|ures?)?|broken?|breaks?|red|green|flaky|pass(?:es|ing)?)\b/i;
const bugFix =
  /^(?:please |can you |could you )?(?:fix|debug|repair)\b(?! (?:it|them)\b)|\bfix (?:the|this|that) .{0,40}\b(?:bug|failure|error|regression)/i;
/** With such a request, "and make sure the tests pass" is a condition, and old tests may go. */
const removalRequest =
  /^(?:please |now |let's |can you |could you )?(?:remove|delete|drop|get rid of|rewrite|replace|revert)\b/i;
const newRequest =
  /\b(?:add|implement|create|write|remove|delete|drop|refactor|rename|replace|rewrite|revert|simplify|clean|update|change|move|migrate)\b/i;
const weakeningRequest =
  /\b(?:skip(?:ping)?|disabl(?:e|ing)|remov(?:e|ing)|delet(?:e|ing)|drop|xfail|ignore|exclude|comment out|get rid of|rewrite|relax|loosen|quarantine)\b.{0,60}(?:test|spec|assert|expect|\bstep|\bjob|\bcheck|\b(?:it|them|those|these|ones?)\b)|\b(?:obsolete|outdated|no longer (?:needed|relevant))\b|\b(?:can|may|should) be (?:skipped|removed|deleted|disabled)|\bas (?:skipped|xfail)|\b(?:code|implementation) is (?:right|correct)|\b(?:tests?|assertions?) (?:is|are) wrong/i;
const negation = /\b(?:not|never|no|without|avoid|instead of|rather than|why)\b|n't\b|\bdont\b/i;
/** A longer prompt that mentions no failure starts another task. */
const followUpLengthMax = 120;

function asksForWeakening({ text, heading = '' }: Sentence): boolean {
  const index = text.search(weakeningRequest);
  return index !== -1 && !negation.test(`${heading} ${text.slice(0, index)}`);
}

const statesFixTask = ({ text }: Sentence): boolean =>
  (testNoun.test(text) && failureWord.test(text)) || bugFix.test(text);

/** Undefined if the task is another one, or if the user has asked for tests to be weakened. */
export function findFixTask(prompts: Iterable<UserPrompt>): FixTask | undefined {
  for (const { eventId, task } of prompts) {
    const sentences = [...splitSentences(task)];
    if (sentences.some(asksForWeakening) || removalRequest.test(sentences[0]?.text ?? ''))
      return undefined;
    const sentence = sentences.find(statesFixTask);
    if (sentence) return { eventId, sentence };
    const prose = sentences.map(({ text }) => text).join(' ');
    const isFollowUp =
      prose.length <= followUpLengthMax &&
      !sentences.some(({ text }) => newRequest.test(text) && !negation.test(text));
    if (!isFollowUp) return undefined;
  }
  return undefined;
}
