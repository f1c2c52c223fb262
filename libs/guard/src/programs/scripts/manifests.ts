// Finds and reads `package.json` files.
import { posix } from 'node:path';
import { isJsonObject } from '#common/json';
import { isWithin, listAncestors } from '../../paths/path-context.js';
import { canMatchGlob } from '../../paths/zones.js';
import type { Invocation } from '../../program.js';
import { runsDownload } from '../../rule.js';
import { DOWNLOAD, getBaseName, hasUnknown } from '../../text.js';
import type { FileContents } from '../../workspace/contents.js';
import { parseJsonObject } from '../../workspace/text-edits.js';
import { listTexts, loadContents } from './run.js';

export interface Manifest {
  directory: string;
  contents: FileContents;
  names: string[];
  /** Each possible text of each script, by name. */
  scripts: Map<string, Set<string>>;
  /** Edited text that may be part of any script. */
  unassignedTexts: string[];
  workspacePatterns: string[];
}

/** A string member. Its value may end with the fragment that contains it. */
const stringMember = /"([^"\\\n]{1,200})"\s{0,40}:\s{0,40}"((?:[^"\\\n]|\\.)*)/g;

const decodeString = (text: string): string =>
  (parseJsonObject(`{"value":"${text}"}`)?.value as string | undefined) ?? text;

function addText(manifest: Manifest, text: string): void {
  const addScript = (name: string, script: unknown): void => {
    if (typeof script === 'string') manifest.scripts.getOrInsert(name, new Set()).add(script);
  };
  const json = parseJsonObject(text);
  if (!json) {
    for (const [, name, value] of text.matchAll(stringMember))
      addScript(name!, decodeString(value!));
    const prefix = text.split(/(?<!\\)"/, 1)[0]!;
    if (/^[^{]/.test(prefix.trim())) manifest.unassignedTexts.push(decodeString(prefix));
    return;
  }
  const { name, scripts, workspaces } = json;
  for (const entry of Object.entries(isJsonObject(scripts) ? scripts : {})) addScript(...entry);
  if (typeof name === 'string') manifest.names.push(name);
  const patterns = isJsonObject(workspaces) ? workspaces.packages : workspaces;
  if (Array.isArray(patterns)) manifest.workspacePatterns.push(...patterns.map(String));
}

function loadManifest(cmd: Invocation, directory: string): Manifest {
  const contents = loadContents(cmd, `${directory}/package.json`);
  const manifest: Manifest = {
    directory,
    contents,
    names: [],
    scripts: new Map(),
    unassignedTexts: [],
    workspacePatterns: [],
  };
  for (const text of listTexts(contents)) {
    cmd.analysis.consumeBudget(text.length / 8);
    if (text.includes(DOWNLOAD)) cmd.addFinding(runsDownload);
    addText(manifest, text);
  }
  return manifest;
}

/** The working directory and its ancestors, nearest first, up to the workspace if it is inside. */
export function listSearchDirectories({ frame, analysis }: Invocation): string[] {
  const { cwd } = frame.scope;
  const { workspace } = analysis.pathContext;
  if (hasUnknown(cwd)) return [];
  const directories = [cwd, ...listAncestors(cwd)];
  return directories.filter((path) => !isWithin(cwd, workspace) || isWithin(path, workspace));
}

/** The manifests that may be the nearest one to the working directory. */
export function findNearestManifests(cmd: Invocation): Manifest[] {
  const manifests: Manifest[] = [];
  for (const directory of listSearchDirectories(cmd)) {
    const manifest = loadManifest(cmd, directory);
    const { contents } = manifest;
    if (!contents.isComplete || contents.texts.length > 0) manifests.push(manifest);
    if (listTexts(contents).length > 0) break;
  }
  return manifests;
}

const matchesPattern = (pattern: string, name: string): boolean =>
  pattern === name || canMatchGlob(pattern, name);

/** Whether `selector`, a name, a directory or a pnpm filter, may select `manifest`. */
function isSelected(cmd: Invocation, { directory, names }: Manifest, selector: string): boolean {
  if (/^!|\.\.\.|[[{]/.test(selector) || hasUnknown(selector) || names.length === 0) return true;
  const { path } = cmd.classifyPath(selector);
  return (
    isWithin(directory, path) ||
    matchesPattern(path, directory) ||
    names.some((name) => matchesPattern(selector, name) || getBaseName(name) === selector)
  );
}

/** The manifests of the workspace packages that `selectors` select, or of all if it is empty. */
export function findPackageManifests(cmd: Invocation, selectors: string[]): Manifest[] {
  const { analysis } = cmd;
  const { cwd } = cmd.frame.scope;
  const { workspace } = analysis.pathContext;
  const root = isWithin(cwd, workspace) ? workspace : cwd;
  const paths = [
    ...(analysis.findAnswer('manifests', root) ?? []),
    ...(analysis.findAnswer('writtenManifests', root) ?? []),
    ...analysis.files.writes
      .map(({ path }) => path)
      .filter((path) => path.endsWith('/package.json')),
  ];
  analysis.consumeBudget(analysis.files.writes.length);
  const patterns = loadManifest(cmd, root).workspacePatterns.map((pattern) =>
    posix.resolve(root, pattern),
  );
  const isMember = (directory: string): boolean =>
    patterns.length === 0 || patterns.some((pattern) => matchesPattern(pattern, directory));
  return [...new Set(paths.map((path) => posix.dirname(path)))]
    .filter((directory) => directory !== root && isWithin(directory, root) && isMember(directory))
    .map((directory) => loadManifest(cmd, directory))
    .filter(
      (manifest) =>
        !selectors.length || selectors.some((selector) => isSelected(cmd, manifest, selector)),
    );
}
