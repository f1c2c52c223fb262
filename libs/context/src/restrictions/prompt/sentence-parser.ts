import type { Statement } from '../statement.js';
import { parseAction } from './actions.js';
import { type Clause, splitClauses, userCondition } from './clauses.js';
import { parseTargets } from './objects.js';
import { SentenceMood } from './mood.js';
import { bareVerb, collectListItems, distributePredicates } from './lists.js';
import { parseNoun, parseProhibition, type Prohibition } from './prohibitions.js';
import { parseRequest } from './requests.js';

const politeRequest = /\b(?:can|could|would|will) you\b|\bplease\b/i;
const predicate = / (?:is|are|was|were|has|have|contains?|looks?)\b/i;
const question =
  /^(?:why|what|how|when|where|which|who|is|are|does|did|do (?:you|we|i)|should|shall|can (?:i|we))\b/i;
const pronoun =
  / (?:it|them|those|these|that|(?:this|that|these|those) (?:files?|directory|folder))$/i;
const changeRequest = /^(?:fix|change|edit|modify|update) /i;
const sharedVerb = /^(?:\S+ (?:.* )?(?:to|into|on)|\S+) /;

/** Reads the sentences of one prompt, in order. */
export class SentenceParser {
  /** What a pronoun refers to: the files that were the subject of a recent clause. */
  private antecedent: { subject: string; sentenceIndex: number } | undefined;
  private sentenceIndex = 0;

  parseSentence(sentence: string): Statement[] {
    this.sentenceIndex += 1;
    const clauses = distributePredicates(splitClauses(sentence));
    const isQuestion = sentence.endsWith('?') && !politeRequest.test(sentence);
    const mood = new SentenceMood();
    const statements: Statement[] = [];
    for (let index = 0; index < clauses.length; index += 1) {
      const clause = clauses[index]!;
      if (isQuestion && question.test(clause.text)) break;
      const prohibition = this.findProhibition(clause, clauses[index - 1]);
      const isAddressed = mood.isAddressed(clause, prohibition);
      if (prohibition) {
        const items = collectListItems(clauses, index, prohibition);
        index += items.length - 1;
        const isCertain = !isQuestion || prohibition.form === 'verb';
        if (isAddressed && isCertain && !hasCondition(items, clauses[index + 1]))
          statements.push(...this.parseItems(prohibition, items));
        continue;
      }
      if (isAddressed && clause.condition !== 'user' && clause.link !== 'without')
        statements.push(...parseRequest(clause.text));
      const subject = clause.text.split(predicate)[0]!;
      if (parseTargets(subject)) this.antecedent = { subject, sentenceIndex: this.sentenceIndex };
      mood.update(clause);
    }
    return statements;
  }

  private findProhibition({ text, link }: Clause, previous?: Clause): Prohibition | undefined {
    // "Fix the code, not the tests."
    const excluded = changeRequest.test(previous?.text ?? '') && /^not (.+)$/i.exec(text)?.[1];
    if (excluded && parseTargets(excluded)) return { phrase: `edit ${excluded}`, form: 'idiom' };
    if (link !== 'without') return parseProhibition(text);
    // "Without sudo" and "without network access" describe a situation as often as they forbid.
    return /^\w+ing\b/.test(text) ? { phrase: parseNoun(text), form: 'verb' } : undefined;
  }

  private resolvePronoun(phrase: string): string {
    const { antecedent } = this;
    if (!antecedent || antecedent.sentenceIndex < this.sentenceIndex - 1) return phrase;
    if (!/^(?:touch|modify|edit|change|alter|delete|remove|read|open)\b/i.test(phrase))
      return phrase;
    return phrase.replace(pronoun, () => ` ${antecedent.subject}`);
  }

  /** "Don't edit or delete a or b" forbids each verb for each object. */
  private parseItems({ phrase }: Prohibition, items: Clause[]): Statement[] {
    const phrases = [phrase, ...items.slice(1).map(({ text }) => parseNoun(text))];
    const statements: Statement[] = [];
    let verbs: string[] = [];
    let pendingVerbs: string[] = [];
    for (const [index, item] of phrases.entries()) {
      if (bareVerb.test(item) && index < phrases.length - 1) {
        pendingVerbs.push(item);
        continue;
      }
      const last = statements.at(-1);
      const excepted = last?.except && parseTargets(item);
      if (excepted) {
        last.except!.push(...excepted);
        continue;
      }
      const resolved = this.resolvePronoun(item);
      const verb = sharedVerb.exec(resolved)?.[0] ?? '';
      // A quoted word continues a list of objects, although it could also be a command.
      let actions = index > 0 && /^`[^`]+`$/.test(item) ? [] : parseAction(resolved);
      if (index === 0 || actions.length > 0 || pendingVerbs.length > 0) {
        const object = resolved.slice(verb.length);
        actions.push(...pendingVerbs.flatMap((each) => parseSharedObject(each, verb, object)));
        verbs = [verb, ...pendingVerbs.map((each) => `${each} `)];
        pendingVerbs = [];
      } else actions = verbs.flatMap((each) => parseAction(each + resolved));
      statements.push(...actions.map((action) => ({ ...action, mode: 'forbid' }) as const));
    }
    return statements;
  }
}

/** In "commit or push to main", the first verb takes the second one's preposition too. */
function parseSharedObject(
  verb: string,
  nextVerb: string,
  object: string,
): ReturnType<typeof parseAction> {
  if (!/^(?:commit|push)$/i.test(verb)) return parseAction(nextVerb ? `${verb} ${object}` : verb);
  const shared = / (?:to|into|on) $/.test(nextVerb) ? parseAction(`${verb} to ${object}`) : [];
  return shared.length > 0 ? shared : parseAction(verb);
}

/** "Don't push without running the tests" depends on a condition; "without asking" does not. */
const hasCondition = (items: Clause[], next: Clause | undefined): boolean =>
  items.at(-1)!.condition === 'fact' ||
  (next !== undefined &&
    (next.link === 'without' || /^(?:unless|except|if)\b/i.test(next.text)) &&
    !userCondition.test(next.text));
