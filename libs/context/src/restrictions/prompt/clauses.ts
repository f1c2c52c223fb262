// Splits a sentence into clauses, and removes the words that do not change their meaning.
import { pattern } from './patterns.js';

export interface Clause {
  /** What precedes it: a comma, a conjunction, or `stop` for any other boundary. */
  link: 'stop' | ',' | 'and' | 'or' | 'but' | 'without';
  text: string;
  /** What it depends on: the user, as in "until I say so", or a fact, as in "if the tests pass". */
  condition: 'user' | 'fact' | undefined;
  /** It has a word such as "please" or "yet", which marks an instruction. */
  isMarked: boolean;
}

/** Bounds the work of every pattern that reads a clause. */
const clauseLengthMax = 240;

const boundary =
  /`[^`]{0,200}`|(?:,? \(?(and\/or|and|or|nor|but|without|&) |(,)(?! except| other than) ?|: | [-–—]{1,2} |[–—]| ?[()] ?| (?=(?:then|so|please|pls) |(?<!\b(?:i|we|you|it|don't|not) )just |(?<!\b(?:i|we|you|they|that|which|who|\w+s) )(?:don't|do not) ))|(?<=\b(?:commit|push|merge|edit|modify))(\/)(?=commit|push|merge|deploy|delete)/gi;
const interjection =
  /\bgo ahead and |, (?:under any circumstances|ever|i repeat|for any reason), /gi;
const exceptingBut = /(?<=\b(?:anything|nothing|any files?) )but (?!do|tell|just|explain)/gi;
const leadingWords = pattern`^(?:(?:please|pls|plz|also|and|but|so|then|now|just|ok|okay|oh|great|good|cool|alright|actually|again|first|next|finally|simply
  |yes(?= )|always|absolutely|definitely|important|importantly|(?:note|it's important|it is important) that|remember(?: to)?|for now|this time|from now on|however|let's|lets|let us|try(?= not)|try to
  |(?:make sure|be sure|be careful|ensure)(?: that| to)?|(?:can|could|would|will) you|(?:can|could) we|(?:i|we)(?: want| need|'d like| would like) you to|time to
  |(?:you|we) (?:should|must|need to)(?! not| never| only))(?: |$))*`;
const trailingWords = pattern` (?:(?:just )?yet|(?:for |right )?now|at all|ever|please|pls|though|today|here|itself|themselves|on my behalf|for (?:this|that|it|me|us)$|anymore|again|too|as well|instead|either|first|(?<!limit |restrict |confine )yourself|automatically
  |directly(?! to| on| into)|on your own|under any circumstances?|in any way|for any reason|no matter|whatsoever|at this (?:point|stage|time)|this time|thanks
  |(?:for|in|during|as part of) this (?:task|session|step|phase|pr|change|turn|round|one)|because|since|while|during|as (?:it|they|that)(?! is$| are$))\b.*$`;
const trivialCondition =
  / (?:(?:when|once|after) (?:you(?:'re| are) )?(?:done|finished)|if (?:needed|necessary|possible)|when \w+ing)$/i;
const condition = / (?:if|when|whenever|unless|until|till|before|after|once)\b(.*)$/i;
/** A condition that only the user can meet leaves the restriction in force until a later prompt. */
export const userCondition =
  /\b(?:i|me|my|we|user|ask\w*|approv\w+|permission|confirm\w*|consent|told|instructed|requested|explicit\w*|authori[sz]\w+)\b/i;
const keepsCondition = /^(?:ask|check|confirm|get|wait|only)\b/i;

function createClause(link: Clause['link'], source: string): Clause {
  const bounded = source
    .slice(0, clauseLengthMax)
    .trim()
    .replace(/(?<![.!?;:])[.!?;:]+$/, '');
  let text = bounded
    .replace(leadingWords, '')
    .replace(trivialCondition, '')
    .replace(/, (?=except|other than)/i, ' ');
  const match = keepsCondition.test(text) ? null : condition.exec(text);
  if (match) text = text.slice(0, match.index);
  return {
    link,
    text: text.replace(trailingWords, ''),
    condition: match ? (userCondition.test(match[1]!) ? 'user' : 'fact') : undefined,
    isMarked: /\b(?:please|pls|yet|for now|you)\b/i.test(bounded),
  };
}

const links: Record<string, Clause['link']> = { 'and/or': 'or', nor: 'or', '/': 'or', '&': 'and' };

export function splitClauses(text: string): Clause[] {
  // The space lets a leading conjunction match as a boundary.
  const sentence = ` ${text.replace(interjection, ' ').replace(exceptingBut, 'except ')}`;
  const clauses: Clause[] = [];
  let link: Clause['link'] = 'stop';
  let offset = 0;
  for (const match of sentence.matchAll(boundary)) {
    if (match[0].startsWith('`')) continue;
    const source = sentence.slice(offset, match.index);
    clauses.push(createClause(link, source));
    const word = (match[1] ?? match[2] ?? match[3] ?? 'stop').toLowerCase();
    link = links[word] ?? (word as Clause['link']);
    offset = match.index + match[0].length;
  }
  clauses.push(createClause(link, sentence.slice(offset)));
  return clauses.filter((clause) => clause.text !== '');
}
