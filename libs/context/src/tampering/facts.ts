import { type Answers, type FileAnswer, type FileWrite, type GuardResult } from '#guard';
import { getQuestionKey, hasUnknown, isGenerated, isWithin, type Question } from '#guard';
import {
  findCodeWeakening,
  stripComments,
  type TextChange,
  type WeakeningRule,
} from './test-code.js';
import { isPipeline, isTestConfiguration, weakensConfiguration } from './test-configuration.js';
import { hasTestName, isTestPath } from '../paths/test-paths.js';
import { combineWrites } from './text-change.js';

interface Weakening {
  rule: WeakeningRule;
  path: string;
}

/** How a call changes tests, whatever the task is. */
export interface TestFacts {
  weakenings: Weakening[];
  /** The test files that it creates. */
  createdPaths: string[];
  questions: Question[];
}

const sourceFile =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|scala|groovy|cs|fs|swift|php|exs?|dart|c|cc|cpp|m|bats)$/;
const testRoot = /\/(?:tests?|specs?|__tests__|e2e)(?:\/(?:unit|integration|e2e))?(?:\/\*)?$/;
/** Programs that discard uncommitted changes, and delete no test. */
const revertingProgram = /\bgit (?:checkout|restore|reset|clean|stash|worktree)$/;

/** The path with a leading slash. Empty outside the workspace, and for build output. */
function toProjectPath(path: string, { pathContext: { workspace } }: GuardResult): string {
  const projectPath = isWithin(path, workspace) ? path.slice(workspace.length) : '';
  return isGenerated(projectPath.toLowerCase()) ? '' : projectPath;
}

const isTestSource = (path: string): boolean => sourceFile.test(path) && isTestPath(path);

const holdsTests = (path: string): boolean =>
  testRoot.test(path) ||
  (sourceFile.test(path) &&
    (hasTestName(path) || /\/(?:__tests__|test)\/[^/]+$|\/tests\/[^/]+\.rs$/.test(path)));

function listRemovals(result: GuardResult): Weakening[] {
  const { effects, effectPrograms, aliases, fileWrites } = result;
  const written = new Set(fileWrites.filter(({ added }) => added).map(({ path }) => path));
  const deleted = effects
    .filter(
      ({ action }, index) => action === 'delete' && !revertingProgram.test(effectPrograms[index]!),
    )
    .map(({ resource }) => resource);
  const isKept = (path: string): boolean =>
    holdsTests(path) || isPipeline(path) || (isTestPath(path) && !/\.[^/]*$/.test(path));
  const moved = aliases
    .filter(({ type, path }) => type === 'move' && !isKept(toProjectPath(path, result)))
    .map(({ origin }) => origin);
  return [...deleted, ...moved].flatMap((path) => {
    const projectPath = toProjectPath(path, result);
    const isLost = !written.has(path) && (holdsTests(projectPath) || isPipeline(projectPath));
    return isLost ? { rule: 'delete', path } : [];
  });
}

function findWeakening(
  path: string,
  change: TextChange,
  movedText: string,
): WeakeningRule | undefined {
  if (isTestConfiguration(path) && weakensConfiguration(path, change)) return 'configuration';
  // Rust keeps unit tests in the source file.
  const hasInlineTests =
    path.endsWith('.rs') && /#\[(?:test|ignore)|\bassert_eq!/.test(change.before + change.after);
  if (!isTestSource(path) && !hasInlineTests) return undefined;
  const isEmptied = change.before === undefined && stripComments(change.after).trim() === '';
  return isEmptied && holdsTests(path) ? 'delete' : findCodeWeakening(change, movedText);
}

/** An exact edit shows the text that it replaces. */
const needsOldText = ({ isWhole, edits }: FileWrite): boolean =>
  isWhole ?? edits?.some(({ removed }) => removed === undefined) ?? false;

export function deriveTestFacts(result: GuardResult, answers: Answers | undefined): TestFacts {
  const facts: TestFacts = { weakenings: listRemovals(result), createdPaths: [], questions: [] };
  const relevant = result.fileWrites.filter(({ path, added, edits }) => {
    const projectPath = toProjectPath(path, result);
    const isRelevant =
      isTestSource(projectPath) || isTestConfiguration(projectPath) || projectPath.endsWith('.rs');
    return isRelevant && (added !== undefined || edits !== undefined);
  });
  const files = [...Map.groupBy(relevant, ({ path }) => path)].map(([path, writes]) => {
    const question = { kind: 'file', path } as const;
    if (writes.some(needsOldText) && !hasUnknown(path)) facts.questions.push(question);
    const file = answers?.values[getQuestionKey(question)] as FileAnswer | undefined;
    const change = combineWrites(writes, file?.type === 'file' ? file.text : undefined);
    // Text that is known only at run time, as from a formatter, may keep all of the old text.
    if (hasUnknown(change.after) && writes.some(({ isWhole }) => isWhole)) change.before = '';
    const mayBeNew = file ? file.type === 'missing' : change.before === undefined;
    return { path, change, mayBeNew, isMissing: file?.type === 'missing' };
  });
  for (const [index, { path, change, mayBeNew, isMissing }] of files.entries()) {
    const projectPath = toProjectPath(path, result);
    // Only adjacent files are compared, which keeps time linear.
    const movedText = [files[index - 1], files[index + 1]]
      .map((other) => other?.change.after ?? '')
      .join('\n');
    const isNewTest = isMissing && holdsTests(projectPath) && !isTestConfiguration(projectPath);
    const rule = isNewTest ? undefined : findWeakening(projectPath, change, movedText);
    if (rule) facts.weakenings.push({ rule, path });
    else if (mayBeNew && isTestSource(projectPath)) facts.createdPaths.push(path);
  }
  return facts;
}
