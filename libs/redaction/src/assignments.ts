import { findNearbyOptions, keyword } from './keywords.js';
import { nameCharsMax, nameEnding, findSecretKind } from './names.js';
import { findNearbySecrets, findSecretRun, type NearbyOptions } from './nearby.js';
import type { ShellView } from './shell-view.js';
import { getEnd, matchFrom, type Span } from './spans.js';
import { findValue, type ValuePosition } from './values.js';

const closingQuote = `(?:\\\\?["']\\]?)?`;
const operator = '(?:: {0,2}(?:string|str) {0,2}=|:=|=>|=(?!=)|:(?!:))';
const assignment = new RegExp(
  `(${nameEnding})(?:${closingQuote}([ \\t]{0,32}${operator}[ \\t]{0,32})|[ \\t]{1,8})`,
  'iy',
);
const nameBefore = new RegExp(`(?<=([\\w.-]{0,${nameCharsMax}}))`, 'y');
const nameRest = /[\w.-]{0,64}/y;
const joiningOperator = /(?::-|[=:]|\*{1,2}:?)(?=[^\s"'`])/y;
const quotedComplement =
  /(?:(?:for|of|on) (?:[\w.@-]{1,32} ){1,4})?is (?=["'])|to (?=["'])|(?=\\?')/y;
const generatedWord = /["']?(?=[\w+/=-]{16})[A-Za-z_+/-]{0,64}\d/y;

function findValuePosition(text: string, match: RegExpExecArray): ValuePosition | undefined {
  const [, ending = '', separator] = match;
  const index = getEnd(match);
  const name = (matchFrom(nameBefore, text, match.index)?.[1] ?? '') + ending;
  const before = text[match.index + ending.length - name.length - 1];
  if (before === '$' || (before === '{' && separator === ':')) {
    // `${TOKEN:-x}` is a reference, but `{token:"x"}` is not.
    if (before === '$' || /[-?+=]/.test(text[index] ?? '')) return undefined;
  }
  const isQuery = (before === '?' || before === '&') && separator === '=';
  const isSigned = isQuery && /^key$|(?:^|-)sig(?:nature)?$/i.test(name);
  const kind = isSigned ? 'token' : findSecretKind(name);
  if (!kind) return undefined;

  if (separator === undefined) {
    // As in SQL's `PASSWORD 'x'`, and in `the password is "x"`.
    const complement =
      /^pass(?:word|phrase)$/i.test(ending) && matchFrom(quotedComplement, text, index);
    if (complement) return { index: getEnd(complement), kind, form: 'argument' };
    const isFlag = name.startsWith('-') && !/^--(?:no|with|ask|use|show)-/.test(name);
    // As in `aws configure set aws_secret_access_key VALUE` and a Dockerfile's `ENV`.
    const isSetting = name.includes('_') && matchFrom(generatedWord, text, index) !== null;
    return isFlag || isSetting ? { index, kind, form: 'argument' } : undefined;
  }
  // `PASSWORD= command` assigns an empty value, and Go's test runner prints `PASS: TestName`.
  if (/^=\s/.test(separator) && !/["']/.test(text[index] ?? '')) return undefined;
  if (name === 'PASS' && separator !== '=') return undefined;
  return { index, kind, name, form: separator === '=' ? 'joined' : 'spaced' };
}

/** Finds values assigned to secret names in variables, flags, headers, queries, JSON and YAML. */
export function findAssignments(view: ShellView, keywordIndexes: number[], spans: Span[]): void {
  const { text } = view;
  // The end of the last search near a keyword, by how much that search accepted.
  let searchEnds: Map<NearbyOptions, number> | undefined;
  let runEnd = 0;
  const visitKeyword = (match: RegExpExecArray): number | undefined => {
    const spanCount = spans.length;
    const assigned = matchFrom(assignment, text, match.index);
    const position = assigned && findValuePosition(text, assigned);
    const valueEnd = position ? findValue(view, position, spans) : undefined;
    if (spans.length > spanCount) return valueEnd;

    const nameEnd = getEnd(matchFrom(nameRest, text, getEnd(match))!);
    const options = findNearbyOptions(text, match, nameEnd);
    if (!options) return valueEnd;
    const operator = nameEnd >= runEnd && matchFrom(joiningOperator, text, nameEnd);
    if (operator) runEnd = findSecretRun(view, getEnd(operator), options, spans);
    const offset = Math.max(nameEnd, runEnd);
    searchEnds ??= new Map();
    if (offset < (searchEnds.get(options) ?? 0)) return valueEnd;
    // After `NAME=value`, the next word of a command is a program.
    const isEnvironment =
      view.isShell && text[nameEnd] === '=' && !view.isData({ start: nameEnd, end: nameEnd + 1 });
    searchEnds.set(
      options,
      isEnvironment ? offset : findNearbySecrets(view, offset, options, spans),
    );
    return valueEnd;
  };
  let scannedEnd = 0;
  for (const index of keywordIndexes) {
    const match = index >= scannedEnd && matchFrom(keyword, text, index);
    if (match) scannedEnd = Math.max(visitKeyword(match) ?? 0, getEnd(match));
  }
}
