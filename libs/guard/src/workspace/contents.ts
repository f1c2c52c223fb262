import { type AnalysisContext, tooComplex } from '../analysis-context.js';
import type { TextEdit } from '../paths/hook-settings.js';
import { installedCode, isSecret } from '../paths/patterns.js';
import { type Rule, runsDownload } from '../rule.js';
import { DOWNLOAD, hasUnknown, UNKNOWN } from '../text.js';
import { findLinkTargets } from '../paths/aliases.js';
import type { FileWrite } from './file-log.js';
import { expandGlob } from './globs.js';
import { getWrite, isCertain, isOverwrite, listRecordedSteps, listWrites } from './history.js';
import type { Step } from './history.js';
import { applyEdit, getFragment, replacesFragment } from './text-edits.js';

/** Everything that a file may contain. */
export interface FileContents {
  /** Each possible version of the whole file. */
  texts: string[];
  /** Text that was written at an unknown position. */
  fragments: string[];
  /** The file is one of `texts`, or is missing. */
  isComplete: boolean;
  /** The agent has changed it. */
  isAuthored: boolean;
  /** The rules that running it matches for text that is not available. */
  rules: Rule[];
  /** The first line of the text on disk, if that is too large to be read. */
  oversizedFirstLine?: string;
}

const versionCountMax = 64;
/** Past this many versions, an edit that may have failed applies only to the newest. */
const branchCountMax = 8;

const createContents = (fields: Partial<FileContents> = {}): FileContents => ({
  texts: [],
  fragments: [],
  isComplete: false,
  isAuthored: false,
  rules: [],
  ...fields,
});

const mergeContents = (one: FileContents, other: FileContents): FileContents => ({
  texts: [...new Set([...one.texts, ...other.texts])],
  fragments: [...new Set([...one.fragments, ...other.fragments])],
  isComplete: one.isComplete && other.isComplete,
  isAuthored: one.isAuthored || other.isAuthored,
  rules: [...new Set([...one.rules, ...other.rules])],
  oversizedFirstLine: one.oversizedFirstLine ?? other.oversizedFirstLine,
});

function editContents(contents: FileContents, edit: TextEdit): FileContents {
  if (edit.isApproximate) {
    const newest = { ...contents, texts: contents.texts.slice(-1), isComplete: false };
    return mergeContents(contents, editContents(newest, { ...edit, isApproximate: false }));
  }
  const edited = contents.texts.map((text) => applyEdit(text, edit));
  const others = contents.fragments.filter((fragment) => !replacesFragment(edit, fragment));
  const editedFragments = others.map((fragment) => applyEdit(fragment, edit));
  const isApplied = [...edited, ...editedFragments].some((text) => text !== undefined);
  const fragments = editedFragments.map((text, index) => text ?? others[index]!);
  if (!isApplied) fragments.push(getFragment(edit));
  const texts = edited.map((text, index) => text ?? contents.texts[index]!);
  return { ...contents, texts, fragments, isComplete: contents.isComplete && isApplied };
}

function applyWrite(contents: FileContents, write: FileWrite): FileContents {
  const { added, edits, isWhole, isAppend } = write;
  if (edits) return edits.reduce(editContents, contents);
  if (added === undefined) return { ...contents, isComplete: false };
  if (isWhole) return createContents({ texts: [added], isComplete: true });
  if (!isAppend) return editContents(contents, { added });
  const emptyText = contents.isComplete ? '' : `${UNKNOWN}\n`;
  const texts = contents.texts.length > 0 ? contents.texts : [emptyText];
  return { ...contents, texts: texts.map((text) => text + added) };
}

function applyStep(contents: FileContents, step: Step, path: string): FileContents {
  if ('rule' in step) return mergeContents(contents, createContents({ rules: [step.rule] }));
  const write = getWrite(step);
  if (write.path !== path) {
    const source = write.source + path.slice(write.path.length);
    const copied = findContents(step.analysis, source, step.index);
    return mergeContents(contents, { ...copied, isAuthored: true });
  }
  if (write.isWhole ? isOverwrite(step, path) : isCertain(step)) return applyWrite(contents, write);
  const texts = contents.texts.slice(contents.texts.length > branchCountMax ? -1 : 0);
  return mergeContents(contents, applyWrite({ ...contents, texts }, write));
}

function applySteps(
  analysis: AnalysisContext,
  initial: FileContents,
  steps: Step[],
  path: string,
): FileContents {
  let contents = initial;
  for (const step of steps) {
    const editCount = 'rule' in step ? 0 : (getWrite(step).edits?.length ?? 1);
    const parts = [...contents.texts, ...contents.fragments];
    // A substring search costs far less per character than parsing does.
    const cost = parts.reduce((sum, { length }) => sum + length / 256 + 1, editCount);
    analysis.consumeBudget(cost * editCount);
    contents = { ...applyStep(contents, step, path), isAuthored: true };
    if (contents.texts.length > versionCountMax)
      return { ...contents, isComplete: false, rules: [...contents.rules, tooComplex] };
  }
  return contents;
}

/** The contents of `path` before the current call. */
function findInitialContents(analysis: AnalysisContext, path: string): FileContents {
  const steps = listRecordedSteps(analysis, path);
  const recorded = applySteps(analysis, createContents(), steps, path);
  const skipsDisk = isSecret(path.toLowerCase()) || (!steps.length && installedCode.test(path));
  const file = skipsDisk ? undefined : analysis.findAnswer('file', path);
  if (file?.type === 'file' && file.text === undefined)
    return { ...recorded, oversizedFirstLine: file.firstLine };
  if (file?.type !== 'missing' && file?.type !== 'file') return recorded;
  const texts = file.type === 'file' ? [file.text!] : [];
  const isDownloaded = texts.length > 0 && recorded.texts.some((text) => text.includes(DOWNLOAD));
  const rules = isDownloaded ? [runsDownload] : [];
  const onDisk = createContents({ texts, rules, isComplete: true, isAuthored: steps.length > 0 });
  const pendingSteps = steps.filter(({ change }) =>
    file.type === 'file' ? change!.at > file.modifiedAt : change!.outcome === undefined,
  );
  return mergeContents(onDisk, applySteps(analysis, onDisk, pendingSteps, path));
}

/**
 * The possible contents of `path`, from the disk, earlier calls and the first `writeCount` writes of
 * this call. A write that may not have happened adds a version and removes none.
 */
export function findContents(
  analysis: AnalysisContext,
  path: string,
  writeCount = Infinity,
): FileContents {
  const listed = [path, ...findLinkTargets(analysis, path)].map((candidate) => {
    const steps = listWrites(analysis, candidate).filter(({ index }) => index < writeCount);
    const isOverwritten = steps.some((step) => isOverwrite(step, candidate));
    const initial = isOverwritten ? createContents() : findInitialContents(analysis, candidate);
    return applySteps(analysis, initial, steps, candidate);
  });
  const contents = listed.reduce(mergeContents);
  if (contents.texts.some(hasUnknown)) analysis.files.hasUnknownCode = true;
  for (const text of [...contents.texts, ...contents.fragments]) analysis.extendBudgetOnce(text);
  return contents;
}

/** The text that a program such as `cat` or `cp` passes on from `path`, if any of it is known. */
export function findStreamedText(analysis: AnalysisContext, path: string): string | undefined {
  const { files } = analysis;
  if (files.substitutions.has(path)) return files.substitutions.get(path);
  files.hasSkippedLookup = true;
  const { texts, fragments, isComplete, rules, oversizedFirstLine } = files.loadsStreams
    ? expandGlob(analysis, path)
        .map((match) => findContents(analysis, match))
        .reduce(mergeContents)
    : applySteps(
        analysis,
        createContents({ isComplete: true }),
        listOwnWrites(analysis, path),
        path,
      );
  const parts = [...texts, ...fragments];
  // A large file that is not a script is usually data, such as a log or a database dump.
  const isUnreadScript =
    oversizedFirstLine !== undefined &&
    (oversizedFirstLine.startsWith('#!') || path.endsWith('.sh'));
  if (rules.length > 0 || isUnreadScript) parts.push(DOWNLOAD);
  if (parts.length === 0) return undefined;
  const isWritten = files.loadsStreams || files.writes[files.getIndexes(path)[0]!]!.isWhole;
  return (isComplete && isWritten ? parts : [UNKNOWN, ...parts]).join('\n');
}

const listOwnWrites = (analysis: AnalysisContext, path: string): Step[] =>
  analysis.files.getIndexes(path).map((index) => ({ analysis, index }));
