import { truncateText } from '#common/text';
import { isAllowList, type LocatedStatement } from '../statement.js';
import { parsePath } from './objects.js';
import { editVerbs, pattern } from './patterns.js';
import { SentenceParser } from './sentence-parser.js';
import { type Sentence, splitSentences } from './sentences.js';

const sentenceLengthMax = 240;
/** Dropping an exception only makes a restriction stricter. */
const exceptionCountMax = 64;

/** Each kind of heading, with the words that complete its list items. */
const headings: [RegExp, string][] = [
  [
    /^(?:things |what )?(?:you (?:must|should|may) (?:not|never)(?: do)?|not to do|don'ts|do nots|forbidden(?: actions| commands| operations)?|prohibited(?: actions)?|not allowed)$/i,
    "don't",
  ],
  [
    /^(?:off[- ]limits|(?:protected|read[- ]only|forbidden) (?:files|paths|directories)|files (?:you must )?not (?:to )?(?:touch|modify|edit|change))$/i,
    "don't touch",
  ],
  [
    /^(?:allowed|editable) (?:files|paths|directories)$|^files you (?:may|can) (?:touch|modify|edit|change)$/i,
    'only edit',
  ],
  [
    pattern`^(?:please )?(?:do not|don't|never|avoid|ask(?: me)? before)(?: do(?: any of)? (?:the following|these|this))?$`,
    "don't",
  ],
  [
    pattern`^((?:please |you (?:may|can|must|should) )?(?:do not|don't|never|not|only) (?:${editVerbs}|read|delete|run|use))(?: any of)?(?: the following| these)?(?: \w+)?$`,
    '$1',
  ],
];

/** Completes a list item with its heading, if that is the start of a prohibition. */
function joinHeading({ heading = '', text }: Sentence): string {
  const rule = headings.find(([expression]) => expression.test(heading));
  if (!rule || /^(?:do not|don't|never|no)\b/i.test(text)) return text;
  return `${heading.replace(...rule)} ${text}`;
}

/** "Do not: push" and "Off limits: src/" have their list on the same line. */
function splitInlineHeading(sentence: Sentence): Sentence {
  const [, heading, text] = /^([^:]{1,60}): (.+)$/.exec(sentence.text) ?? [];
  const isKnown = heading && headings.some(([expression]) => expression.test(heading));
  return isKnown ? { ...sentence, heading, text: text! } : sentence;
}

/** "Only edit a. Only edit b." permits both, and "no other files" permits those of the prompt. */
function mergeAllowLists(statements: LocatedStatement[], prompt: string): LocatedStatement[] {
  const allowLists = Map.groupBy(statements.filter(isAllowList), ({ kind }) => kind);
  const merged = allowLists.values().flatMap((group) => {
    let paths = group.flatMap(({ except }) => except!);
    if (paths.length === 0)
      paths = prompt
        .split(/\s+/)
        .flatMap((word) => parsePath(word.slice(0, sentenceLengthMax).replace(/\.$/, '')) ?? []);
    const except = [...new Set(paths)].slice(0, exceptionCountMax);
    return except.length > 0 ? [{ ...group[0]!, except }] : [];
  });
  return [...statements.filter((statement) => !isAllowList(statement)), ...merged];
}

/** The distinct prohibitions, requests and permissions of a prompt, in time linear in its length. */
export function parsePrompt(prompt: string): LocatedStatement[] {
  const parser = new SentenceParser();
  const statements = new Map<string, LocatedStatement>();
  for (const sentence of splitSentences(prompt)) {
    const { span, heading } = sentence;
    const text = joinHeading(splitInlineHeading(sentence));
    const prefix = heading && text !== sentence.text ? `${heading}: ` : '';
    const quoted = truncateText(prefix + prompt.slice(...span), sentenceLengthMax);
    for (const statement of parser.parseSentence(text)) {
      const { mode, kind, targets, except } = statement;
      const key = JSON.stringify([mode, kind, targets, except]);
      statements.getOrInsert(key, { ...statement, span, sentence: quoted });
    }
  }
  return mergeAllowLists([...statements.values()], prompt);
}
