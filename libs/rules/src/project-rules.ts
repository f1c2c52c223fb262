// What applies of a project's versions: all that tightens, and the accepted rules that allow.
import { LRUCache } from 'lru-cache';
import { type GuardSettings, listProjectFiles, type Project, type ProjectFile } from '#kernel';
import { type CompiledRule, CompiledRules, type CompiledWindow } from './compile-rules.js';

export interface ProjectRule extends CompiledRule {
  /** For a rule that allows: the digests of the versions that have it. */
  versions?: ReadonlySet<string>;
}

/** Each load of the global state creates new `ProjectFile` objects, so the key is their digest. */
const compiledFiles = new LRUCache<string, CompiledRules, ProjectFile & { scope: string }>({
  max: 1_000,
  memoMethod: (_key, _stale, { context }) => new CompiledRules(context, context.scope),
});

const compileProjectFile = (file: ProjectFile, scope: string): CompiledRules =>
  compiledFiles.memo(`${file.digest} ${scope}`, { context: { ...file, scope } });

/** Equal for two rules only if they and the windows that they read are equal. */
const getRuleKey = ({ definition, windows }: CompiledRule): string =>
  JSON.stringify([
    Object.entries(definition).sort(),
    windows.map(({ name, digest }) => `${name} ${digest}`).sort(),
  ]);

export function listProjectRules(project: Project): ProjectRule[] {
  const rules = new Map<string, ProjectRule & { versions?: Set<string> }>();
  for (const file of listProjectFiles(project)) {
    for (const rule of compileProjectFile(file, project.scope).rules) {
      const key = getRuleKey(rule);
      if (rule.definition.effect !== 'allow') rules.getOrInsert(key, rule);
      else if (file === project.accepted) rules.set(key, { ...rule, versions: new Set() });
      rules.get(key)?.versions?.add(file.digest);
    }
  }
  return [...rules.values()];
}

export const listProjectWindows = (project: Project): CompiledWindow[] =>
  listProjectFiles(project).flatMap((file) => compileProjectFile(file, project.scope).windows);

function listProtectedPaths(project: Project, action: 'read' | 'write'): string[] {
  return [...new Set(listProjectFiles(project).flatMap(({ protect }) => protect[action]))];
}

export const addProtectedPaths = (settings: GuardSettings, project: Project): GuardSettings => ({
  ...settings,
  protect: {
    read: [...settings.protect.read, ...listProtectedPaths(project, 'read')],
    write: [...settings.protect.write, ...listProtectedPaths(project, 'write')],
  },
});

function describeSettings(project: Project): Map<string, string> {
  const rules = listProjectRules(project).map((rule): [string, string] => {
    const { id, effect, when } = rule.definition;
    return [getRuleKey(rule), `the rule ${id} (${effect}${when ? ` when ${when}` : ''})`];
  });
  const paths = (['read', 'write'] as const).flatMap((action) =>
    listProtectedPaths(project, action).map((path): [string, string] => [
      `${action} ${path}`,
      `the ${action} protection of ${path}`,
    ]),
  );
  return new Map([...rules, ...paths]);
}

/** What accepting `file`, or its deletion, would add to and remove from `project`. */
export function compareWithProject(
  project: Project | undefined,
  scope: string,
  file: ProjectFile | undefined,
): Record<'added' | 'removed', string[]> {
  const empty = { scope, version: 0, pending: [], windows: {} };
  const before = describeSettings(project ?? empty);
  const after = describeSettings({ ...empty, accepted: file });
  const listMissing = (from: Map<string, string>, other: Map<string, string>): string[] =>
    [...from].filter(([key]) => !other.has(key)).map(([, description]) => description);
  return { added: listMissing(after, before), removed: listMissing(before, after) };
}
