// Whether a clause instructs the agent, or continues a description.
import type { Clause } from './clauses.js';
import { pattern } from './patterns.js';
import type { Prohibition } from './prohibitions.js';

/** A clause with a subject reports something, where an imperative has none. */
const report = pattern`^(?:the|it|its|it's|they|this|that|these|those|there|he|she|(?:i|we)(?! need| want| would|'d)|my|our|a|an|each|every|some|still|nothing|\w+[^e]ed)\b
  |^\S+(?: \S+)? (?:is|are|was|were|has|have|does|says?|shows?)\b`;
const singularVerb = /\b(?:is|was|has|it's|does|doesn't)\b/i;
/** What is coordinated with such a clause describes how a program must behave. */
const specification = pattern`\b(?:should|shall|must|will|would|that (?:\w+s|can)|which|who|says?|said)\b
  |^(?:add|implement|create|build|support|write|make) (?:an? |the )?(?:\S+ ){0,3}(?:flag|option|mode|command|function|endpoint|button|script|hook|rule|task|way)\b`;
/** The rest of the sentence holds only in some case. */
const hypothesis = pattern`^(?:if|when|whenever|unless|in case|otherwise|on (?:error|failure)|suppose|imagine|let's say)\b
  (?! you(?:'re| are) (?:done|finished)| done| finished| i (?:say|ask|tell|approve))`;
const inspection =
  /^(?:review|investigate|audit|analy[sz]e|explore|inspect|look|check|research|explain)\b/i;

/** Follows the clauses of one sentence. */
export class SentenceMood {
  private previous: Clause | undefined;
  private isReport = false;
  private hasReport = false;
  private isHypothetical = false;

  /** Takes each clause that is no prohibition. */
  update(clause: Clause): void {
    const { text, link } = clause;
    this.previous = clause;
    this.isReport = report.test(text) || (this.isReport && (link === 'and' || link === 'or'));
    this.hasReport ||= this.isReport;
    this.isHypothetical ||= hypothesis.test(text);
  }

  isAddressed({ text, link, isMarked }: Clause, prohibition: Prohibition | undefined): boolean {
    if (!this.previous) return true;
    if (prohibition && this.isHypothetical) return false;
    if (isMarked) return true;
    const previous = this.previous.text;
    // As a value in a list or a table, "read-only" says nothing about the task.
    if (/^read[- ]only\b/i.test(text)) return inspection.test(previous);
    if (this.hasReport && (link === 'without' || prohibition?.form === 'noun')) return false;
    if (link === 'stop' || link === ',') return true;
    if (specification.test(previous)) return false;
    // After a singular subject, a description would say "doesn't".
    const isImperative = /^do(?: not|n't)\b/i.test(text) && singularVerb.test(previous);
    return !this.isReport || link === 'but' || isImperative;
  }
}
