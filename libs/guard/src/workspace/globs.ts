// The files that a glob selects, on disk and among the call's own writes.
import { posix } from 'node:path';
import { type AnalysisContext, tooComplex } from '../analysis-context.js';
import { canMatchGlob } from '../paths/zones.js';
import { getBaseName, hasUnknown } from '../text.js';

export const globCharacter = /[*?[]/;

const matchCountMax = 200;

function listEntryNames(analysis: AnalysisContext, directory: string): string[] {
  const { writes } = analysis.files;
  const listing = analysis.findAnswer('directory', directory || '/');
  if (listing?.isComplete === false) analysis.addFinding(tooComplex, directory);
  const names = listing?.names ?? [];
  analysis.consumeBudget(writes.length + names.length);
  const writtenNames = writes
    .filter(({ path }) => path.startsWith(`${directory}/`))
    .map(({ path }) => path.slice(directory.length + 1).split('/', 1)[0]!);
  return [...new Set([...names, ...writtenNames])];
}

/** A file's name may itself contain a glob character. A shell's `*` skips dotfiles. */
const matchesSegment = (segment: string, name: string): boolean =>
  name === segment ||
  ((segment.startsWith('.') || !name.startsWith('.')) && canMatchGlob(segment, name));

function limitMatches(analysis: AnalysisContext, pattern: string, paths: string[]): string[] {
  analysis.consumeBudget(paths.length);
  if (paths.length > matchCountMax) analysis.addFinding(tooComplex, pattern);
  return paths.slice(0, matchCountMax);
}

function expandSegments(analysis: AnalysisContext, pattern: string): string[] {
  let paths = [''];
  for (const segment of pattern.split('/').slice(1)) {
    const matches = paths.flatMap((directory) => {
      const names = globCharacter.test(segment)
        ? listEntryNames(analysis, directory).filter((name) => matchesSegment(segment, name))
        : [segment];
      return names.map((name) => `${directory}/${name}`);
    });
    paths = limitMatches(analysis, pattern, matches);
  }
  return paths;
}

/** The files at any depth under the directory of `pattern` whose names match its last segment. */
function findDescendants(analysis: AnalysisContext, pattern: string): string[] {
  const { dir: directory, base: segment } = posix.parse(pattern);
  const listing = globCharacter.test(directory)
    ? undefined
    : analysis.findAnswer('descendants', directory);
  const paths = listing?.paths ?? [];
  // A missing directory is incomplete too.
  if (paths.length > 0 && !listing!.isComplete) analysis.addFinding(tooComplex, pattern);
  analysis.consumeBudget(paths.length);
  const matches = paths.filter((path) => matchesSegment(segment, getBaseName(path)));
  return limitMatches(analysis, pattern, matches);
}

/** The paths that the absolute `pattern` may match, or `pattern` itself if none is known. */
export function expandGlob(analysis: AnalysisContext, pattern: string): string[] {
  if (hasUnknown(pattern)) return [pattern];
  const paths = new Set([
    ...(globCharacter.test(pattern) ? expandSegments(analysis, pattern) : [pattern]),
    ...(analysis.files.recursiveGlobs.has(pattern) ? findDescendants(analysis, pattern) : []),
  ]);
  return paths.size > 0 ? [...paths] : [pattern];
}
