import type { Node, ParseError } from 'jsonc-parser';
import { createScanner, parseTree, printParseErrorCode } from 'jsonc-parser';

// jsonc-parser's `modify` reformats adjacent nodes and drops their comments. These edits change
// only their own range, so `removeNode` reverses `insertValue`.

export type JsonPath = (string | number)[];

export function parseJsonTree(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split('\n').length;
    throw new Error(`line ${line} is not JSON (${printParseErrorCode(first.error)})`);
  }
  if (tree?.type !== 'object') throw new Error('it does not hold a JSON object');
  return tree;
}

/** For duplicate keys returns the last, as clients do. */
export function findNode(root: Node | undefined, path: JsonPath): Node | undefined {
  return path.reduce<Node | undefined>((node, segment) => {
    if (typeof segment === 'number') return node?.children?.[segment];
    if (node?.type !== 'object') return undefined;
    return node.children?.findLast(({ children }) => children?.[0]?.value === segment)
      ?.children?.[1];
  }, root);
}

/** Inserts `value` at `path`, creating missing parents. A last segment of -1 appends to an array. */
export function insertValue(text: string, path: JsonPath, value: unknown): string {
  const [parentPath, segment] = [path.slice(0, -1), path.at(-1)!];
  const isItem = typeof segment === 'number';
  const parent = findNode(parseJsonTree(text), parentPath);
  if (!parent) return insertValue(text, parentPath, isItem ? [value] : { [segment]: value });
  if (parent.type !== (isItem ? 'array' : 'object')) {
    throw new Error(`"${parentPath.join('.')}" is not ${isItem ? 'a list' : 'an object'}`);
  }
  const newline = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const indentUnit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const last = parent.children?.at(-1);
  const close = getEnd(parent) - 1;
  const outer = getIndent(text, parent.offset);
  const isOneLine = !/[\r\n]/.test(text.slice(parent.offset, close));
  const name = isItem ? '' : `${JSON.stringify(segment)}: `;
  const indent = last && !isOneLine ? getIndent(text, last.offset) : outer + indentUnit;
  const added =
    last && isOneLine
      ? ` ${name}${JSON.stringify(value)}`
      : `\n${name}${JSON.stringify(value, null, indentUnit)}`.replaceAll('\n', newline + indent);
  const offset = findContentEnd(text, close);
  if (!last) return replaceRange(text, offset, offset, added + (isOneLine ? newline + outer : ''));
  const hasComma = findTrailingComma(text, last) !== undefined;
  const result = replaceRange(text, offset, offset, hasComma ? `${added},` : added);
  return hasComma ? result : replaceRange(result, getEnd(last), getEnd(last), ',');
}

/** Removes `value` with its property name and comma. */
export function removeNode(text: string, value: Node): string {
  const node = value.parent?.type === 'property' ? value.parent : value;
  const siblings = node.parent!.children!;
  const previous = siblings[siblings.indexOf(node) - 1];
  const ownComma = findTrailingComma(text, node);
  const previousComma = previous && findTrailingComma(text, previous);
  const withoutComma = ownComma === undefined ? text : replaceRange(text, ownComma, ownComma + 1);
  // The preceding line break may terminate a // comment.
  const isLastOnLine = /^[ \t]*[\r\n]/.test(withoutComma.slice(getEnd(node)));
  const start = findContentEnd(text, node.offset);
  const keepsBreak = !isLastOnLine && /[\r\n]/.test(text.slice(start, node.offset));
  const remaining = replaceRange(withoutComma, keepsBreak ? node.offset : start, getEnd(node));
  return ownComma === undefined && previousComma !== undefined
    ? replaceRange(remaining, previousComma, previousComma + 1)
    : remaining;
}

export const isEmpty = (text: string, node: Node): boolean =>
  text.slice(node.offset + 1, getEnd(node) - 1).trim() === '';

const getEnd = (node: Node): number => node.offset + node.length;

const findContentEnd = (text: string, before: number): number =>
  text.slice(0, before).trimEnd().length;

const replaceRange = (text: string, from: number, to: number, added = ''): string =>
  text.slice(0, from) + added + text.slice(to);

function getIndent(text: string, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start))![0];
}

function findTrailingComma(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(getEnd(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}
