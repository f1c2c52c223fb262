import type { Invocation } from '../../program.js';
import { define, runsCode } from '../../rule.js';
import { toWordSet } from '../../text.js';
import { type FileContents, findContents } from '../../workspace/contents.js';

export const runsScript = define.routine(
  'script.run',
  'It runs a script, and takes the class of its contents.',
);

/** Rules that say only that the guard could not resolve a path. */
const unresolvedRuleIds = toWordSet('path.delete-unresolved shell.unchecked-cd');
/** Rules that ordinary builds, tests and hooks match. */
const ordinaryRuleIds = toWordSet(`unrecognised runs-code unresolved unparsed option.unlisted
  environment.show secret.search permissions.owner path.unlisted path.empty path.delete-file
  path.read-outside git.configure process.stop`);
const projectRuleIds = ordinaryRuleIds.union(unresolvedRuleIds);

/** Returns the contents of `path`, which `cmd` runs, and reports the rules of any hidden text. */
export function loadContents(cmd: Invocation, path: string): FileContents {
  const { analysis, frame } = cmd;
  const absolutePath = cmd.classifyPath(path).path;
  const output = analysis.files.substitutions.get(absolutePath);
  const unknown = { texts: [], fragments: [], isComplete: false, isAuthored: true, rules: [] };
  if (output !== undefined) return { ...unknown, texts: [output] };
  // This machine's files say nothing about another host's, unless the call sent them.
  if (frame.scope.isRemote && !analysis.files.getIndexes(absolutePath).length) return unknown;
  const contents = findContents(analysis, absolutePath);
  for (const rule of contents.rules) cmd.addFinding(rule);
  const text = contents.texts.at(-1);
  if (text !== undefined) analysis.files.loadedTexts.set(absolutePath, text);
  return contents;
}

export const listTexts = ({ texts, fragments }: FileContents): string[] => [...texts, ...fragments];

export const isKnown = ({ texts, isComplete }: FileContents): boolean =>
  isComplete && texts.length > 0;

/** Runs `analyze` unless the script or task `key` is already under analysis. */
export function runUnlessActive(cmd: Invocation, key: string, analyze: () => void): void {
  const { activeKeys } = cmd.analysis.files;
  if (activeKeys.has(key)) return cmd.addFinding(runsCode);
  activeKeys.add(key);
  analyze();
  activeKeys.delete(key);
}

/**
 * Analyzes a task or a hook, without the findings that ordinary ones have. Returns whether it had
 * none of those, so that its class is known from its contents alone.
 */
export const analyzeTask = (cmd: Invocation, isAuthored: boolean, analyze: () => void): boolean =>
  cmd.analysis.runMuted(isAuthored ? ordinaryRuleIds : projectRuleIds, analyze);

/** Analyzes a program's source. Most paths in an existing program cannot be resolved. */
export function analyzeSource(cmd: Invocation, isAuthored: boolean, analyze: () => void): void {
  const { mutedRuleIds } = cmd.analysis;
  const ruleIds = isAuthored
    ? mutedRuleIds.difference(unresolvedRuleIds)
    : mutedRuleIds.union(unresolvedRuleIds);
  cmd.analysis.runMuted(ruleIds, analyze);
}

/** Returns a copy of `cmd` whose scope has the working directory `directory`. */
export function forkInDirectory(cmd: Invocation, directory: string): Invocation {
  const fork = cmd.withArgs(cmd.args);
  fork.enterProcess(directory);
  fork.frame.scope.fallbackCwds = [];
  return fork;
}

export const quoteWord = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;
