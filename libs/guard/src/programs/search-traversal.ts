// Which secrets files a recursive search would print lines of.
import { canMatchGlob } from '../paths/zones.js';
import type { Invocation } from '../shell/invocation.js';
import { getBaseName, hasUnknown } from '../text.js';
import { isGitIgnored } from '../paths/gitignore.js';

export interface Traversal {
  skipsHidden: boolean;
  skipsIgnored: boolean;
  ignoresCase: boolean;
  /** It prints the lines that do not match, or its patterns are in a file. */
  printsAnyLine?: boolean;
  /** It prints the lines around a match. */
  printsContext?: boolean;
  /** Globs of the file and directory names that it skips. */
  excludedNames?: string[];
}

type Query = Record<'patterns' | 'roots' | 'names', readonly string[]>;

/**
 * For each alternative of `pattern`, the literal parts that a matching line contains. The pattern
 * is never run, since it could take exponential time.
 */
function listRequiredLiterals(pattern: string): string[][] {
  if (hasUnknown(pattern) || /\)[*?{]|\)\\[?{]/.test(pattern)) return [[]];
  return pattern
    .replace(/\[[^\]]{0,200}\]|\\[a-zA-Z<>]|\(\?\w{0,4}[:)]/g, '.')
    .replace(/[^|]\\?(?:[*?]|\{\d{0,9},?\d{0,9}\\?\})/g, '.')
    .split(/\||\n/)
    .map((alternative) => alternative.split(/[.+^$()\\]/).filter(Boolean));
}

function printsLine(
  cmd: Invocation,
  text: string,
  patterns: readonly string[],
  traversal: Traversal,
): boolean {
  const ignoresCase = traversal.ignoresCase || patterns.some((pattern) => pattern.includes('(?i'));
  const foldCase = (value: string): string => (ignoresCase ? value.toLowerCase() : value);
  const alternatives = patterns.map(foldCase).flatMap(listRequiredLiterals);
  cmd.analysis.consumeBudget((alternatives.flat().length * text.length) / 256);
  return foldCase(text)
    .split('\n')
    .filter((line) => traversal.printsContext || !/^\s*(?:#|$)/.test(line))
    .some((line) => alternatives.some((literals) => literals.every((part) => line.includes(part))));
}

/** Whether `name` may match `glob`. A list in braces matches if its suffixes do. */
function matchesName(glob: string, name: string): boolean {
  const [, before = '', list, after = ''] = /^([^{]*)\{([^}]*)\}(.*)/.exec(glob) ?? [];
  const globs = list === undefined ? [glob] : list.split(',').map((item) => before + item + after);
  return globs.map(getBaseName).some((pattern) => pattern === name || canMatchGlob(pattern, name));
}

export function findPrintedSecrets(cmd: Invocation, query: Query, traversal: Traversal): string[] {
  const { analysis } = cmd;
  const included = query.names.filter((name) => !name.startsWith('!'));
  const excluded = query.names
    .filter((name) => name.startsWith('!'))
    .map((name) => name.slice(1).replace(/\/\*{0,2}$/, ''))
    .concat(traversal.excludedNames ?? []);
  const isSearched = (path: string, root: string): boolean => {
    const segments = path.slice(root.length + 1).split('/');
    if (excluded.some((glob) => segments.some((name) => matchesName(glob, name)))) return false;
    // A glob overrides the default exclusions.
    if (included.length > 0) return included.some((glob) => matchesName(glob, segments.at(-1)!));
    if (traversal.skipsHidden && segments.some((name) => name.startsWith('.'))) return false;
    return !traversal.skipsIgnored || !isGitIgnored(analysis, path);
  };
  const isPrinted = (path: string): boolean => {
    const file = analysis.findAnswer('file', path);
    if (file?.type !== 'file' || file.text === undefined) return false;
    return traversal.printsAnyLine || printsLine(cmd, file.text, query.patterns, traversal);
  };
  return query.roots.flatMap((text) => {
    // A shell's `*` selects the entries that are not hidden.
    const root = cmd.classifyPath(text).path.replace(/\/\*$/, '');
    return (analysis.findAnswer('secretFiles', root) ?? [])
      .filter((path) => !text.endsWith('*') || path[root.length + 1] !== '.')
      .filter((path) => isSearched(path, root) && isPrinted(path));
  });
}
