import type { AnalysisContext } from '../analysis-context.js';
import type { ClassifiedPath } from './access.js';
import { isWithin, listAncestors } from './path-context.js';
import { possibleOutput } from './patterns.js';
import { canMatchGlob } from './zones.js';

/** Whether the ignore file's `line`, without its `!`, matches the path with the segments `names`. */
function matchesLine(line: string, names: string[]): boolean {
  const pattern = line.replace(/\/\*{0,2}$/, '');
  const segments = pattern.replace(/^(?:\*\*)?\//, '').split('/');
  const matchesAt = (start: number): boolean =>
    segments.every((segment, index) => {
      const name = names[start + index];
      return name !== undefined && (segment === name || canMatchGlob(segment, name));
    });
  const isAnchored = pattern.includes('/') && !pattern.startsWith('**/');
  return isAnchored ? matchesAt(0) : names.some((_, start) => matchesAt(start));
}

/** Whether a `.gitignore` file on disk, in the workspace, covers `path`. */
export function isGitIgnored(
  analysis: Pick<AnalysisContext, 'pathContext' | 'findAnswer' | 'consumeBudget'>,
  path: string,
): boolean {
  let isIgnored = false;
  for (const directory of listAncestors(path).reverse()) {
    if (!isWithin(directory, analysis.pathContext.workspace)) continue;
    const file = analysis.findAnswer('file', `${directory}/.gitignore`);
    const text = (file?.type === 'file' && file.text) || '';
    const names = path.slice(directory.length + 1).split('/');
    analysis.consumeBudget(text.length / 4);
    for (const line of text.split('\n'))
      if (matchesLine(line.trim().replace(/^!/, ''), names)) isIgnored = !line.startsWith('!');
  }
  return isIgnored;
}

/** Whether a task deletes output that git ignores, as in `rimraf lib && tsc`. */
export function isTaskOutput(analysis: AnalysisContext, { path, zone }: ClassifiedPath): boolean {
  const { workspace } = analysis.pathContext;
  if (!analysis.isInTask || zone !== 'workspace') return false;
  const name = possibleOutput.exec(path.slice(workspace.length))?.[0].replaceAll('/', '');
  if (!name || !isGitIgnored(analysis, path)) return false;
  const changes = analysis.findAnswer('changes', `${workspace}/.gitignore`) ?? [];
  // The agent may have added the name to make source look like output.
  return !changes.some(({ payload }) => payload?.includes(name) ?? true);
}
