import { canMatchGlob } from '../../paths/zones.js';
import type { Invocation, Program } from '../../program.js';
import { builds, edits, queries, type Rule, unrecognised } from '../../rule.js';
import { ParsedArguments } from '../../shell/options.js';
import { hasUnknown, indexByWord, splitWords } from '../../text.js';
import { classifyTask, hasInheritedOption } from '../project.js';
import { findNearestManifests, findPackageManifests, type Manifest } from './manifests.js';
import { analyzeTask, forkInDirectory, isKnown, quoteWord, runUnlessActive } from './run.js';

export const directoryOptions = '--prefix -C --dir --cwd';

const getRoot = (cmd: Invocation): Invocation => (cmd.parent ? getRoot(cmd.parent) : cmd);

/** The manifests whose scripts a package manager's command runs. */
function findManifests(cmd: Invocation): Manifest[] {
  const root = getRoot(cmd);
  // npm accepts its options anywhere before `--`.
  const end = root.args.includes('--') ? root.args.indexOf('--') : undefined;
  const words = root.args.slice(0, end);
  const selectorOption =
    root.name === 'npm' ? /^(?:-w|--workspace)(?:=|$)/ : /^(?:-F|--filter)(?:=|$)/;
  const selectors = words.flatMap((word, index) =>
    selectorOption.test(word) ? word.replace(selectorOption, '') || (words[index + 1] ?? []) : [],
  );
  const selectsAll = words.some((word) => /^(?:--workspaces|--?ws|-r|--recursive)$/.test(word));
  const usesRoot = root.name === 'pnpm' && root.hasOption('-w --workspace-root');
  const start = usesRoot ? forkInDirectory(cmd, cmd.analysis.pathContext.workspace) : cmd;
  if (!selectsAll && selectors.length === 0) return findNearestManifests(start);
  const includesRoot = usesRoot || words.includes('--include-workspace-root');
  return [
    ...findPackageManifests(cmd, selectors),
    ...(includesRoot ? findNearestManifests(start) : []),
  ];
}

/** Returns whether the class of the script `name` is known from its text alone. */
function analyzeScript(cmd: Invocation, manifest: Manifest, name: string, args: string[]): boolean {
  const { directory, contents, scripts, unassignedTexts } = manifest;
  const isResolved = analyzeTask(cmd, contents.isAuthored, () =>
    runUnlessActive(cmd, [directory, name, ...args].join('\0'), () => {
      for (const text of [...(scripts.get(name) ?? []), ...unassignedTexts])
        forkInDirectory(cmd, directory).analyzeScript([text, ...args.map(quoteWord)].join(' '));
    }),
  );
  return isResolved && isKnown(contents);
}

interface TaskResult {
  isDefined: boolean;
  /** The class is known from the text alone, so the task's name does not count. */
  isResolved: boolean;
}

/** Analyzes the script `name` of `manifests`, with its `pre` and `post` scripts. */
export function inspectPackageTask(
  cmd: Invocation,
  name: string,
  args: string[],
  manifests = findManifests(cmd),
): TaskResult {
  const results = manifests.flatMap((manifest) => {
    const names = hasUnknown(name) ? [...manifest.scripts.keys()] : [name];
    return names.flatMap((scriptName) => [
      analyzeScript(cmd, manifest, `pre${scriptName}`, []),
      analyzeScript(cmd, manifest, scriptName, args),
      analyzeScript(cmd, manifest, `post${scriptName}`, []),
    ]);
  });
  const isDefined = manifests.some(({ scripts }) => scripts.has(name));
  return { isDefined, isResolved: isDefined && results.every(Boolean) };
}

/** Returns the rule of the task `name`: its contents add their own findings. */
export function classifyPackageTask(cmd: Invocation, name: string, manifests: Manifest[]): Rule {
  return inspectPackageTask(cmd, name, [], manifests).isResolved ? builds : classifyTask(name);
}

/** The arguments that a `run` or `test` command passes to its script. */
export function getScriptArguments(cmd: Invocation, words: string[]): string[] {
  const index = words.indexOf('--');
  if (getRoot(cmd).name !== 'npm') return index === 0 ? words.slice(1) : words;
  const isPositional = (word: string, wordIndex: number): boolean =>
    !word.startsWith('-') && !/^(?:-w|--workspace|--prefix)$/.test(words[wordIndex - 1] ?? '');
  if (index === -1) return words.filter(isPositional);
  return [...words.slice(0, index).filter(isPositional), ...words.slice(index + 1)];
}

const installScripts = 'install prepublish prepare dependencies';
const lifecycleScripts = indexByWord({
  'install i in ci clean-install add a update up upgrade rebuild yarn': installScripts,
  'install-test it': `${installScripts} test`,
  'test t tst': 'test',
  start: 'start',
  stop: 'stop',
  restart: 'stop restart start',
  build: 'build',
  pack: 'pack prepare',
  publish: 'prepublishOnly pack prepare publish',
  version: 'version',
});

/** Analyzes the scripts that the package manager's command `name` runs by itself. */
export function inspectLifecycle(cmd: Invocation, name: string, args: string[]): void {
  const names = splitWords(lifecycleScripts.get(name) ?? '');
  const isInstall = names.includes('install');
  const isExplicit = !isInstall && names.length === 1 && name !== 'version';
  const words = cmd.args.includes('--') ? cmd.args.slice(0, cmd.args.indexOf('--')) : cmd.args;
  const ignoresScripts =
    words.findLast((word) => word.includes('ignore-scripts')) === '--ignore-scripts';
  if (names.length === 0 || hasInheritedOption(cmd, '-g --global')) return;
  if (!isExplicit && ignoresScripts && !words.includes('false')) return;
  if (name === 'version' && args.length === 0) return;
  const directories = new ParsedArguments(args, { valueFlags: directoryOptions }).getValues(
    directoryOptions,
  );
  const manifests = findManifests(directories.reduce(forkInDirectory, cmd));
  // An install also runs the scripts of the workspace packages.
  const hasPackages = manifests.some(({ workspacePatterns }) => workspacePatterns.length > 0);
  if (isInstall && (hasPackages || cmd.name === 'pnpm'))
    manifests.push(...findPackageManifests(cmd, []));
  for (const scriptName of names)
    inspectPackageTask(cmd, scriptName, isExplicit ? getScriptArguments(cmd, args) : [], manifests);
}

/** `npm pkg set scripts.NAME=TEXT` edits the manifest. */
export function inspectPkg(cmd: Invocation): Rule {
  const [verb, ...assignments] = cmd.operands;
  if (verb !== 'set') return verb === 'get' ? queries : unrecognised;
  const scriptEdits = assignments.flatMap((assignment) => {
    const [, scriptName, value = ''] =
      /^scripts(?:[.[]([^=\]]+)\]?)?=([^]*)/.exec(assignment) ?? [];
    const added = cmd.hasOption('--json') ? value.replace(/^"|"$/g, '') : value;
    return value ? { added, scriptName } : [];
  });
  const manifests = findManifests(cmd).filter(({ contents }) => contents.texts.length > 0);
  const directories = manifests.length > 0 ? manifests.map(({ directory }) => directory) : ['.'];
  for (const directory of directories)
    cmd.checkAccess('write', `${directory}/package.json`, { edits: scriptEdits });
  return edits;
}

export const packageTaskRunners: Program[] = [
  {
    names: 'npm-run-all npm-run-all2 run-s run-p',
    valueFlags: '--max-parallel --npm-path',
    inspect(cmd) {
      const manifests = findNearestManifests(cmd);
      const definedNames = manifests.flatMap(({ scripts }) => [...scripts.keys()]);
      for (const [pattern = '', ...args] of cmd.operands.map(splitWords)) {
        cmd.analysis.consumeBudget(definedNames.length);
        const names = definedNames.filter((name) => canMatchGlob(pattern, name));
        for (const name of names.length > 0 ? names : [pattern])
          cmd.analyzeCommand(['npm', 'run', name, ...args]);
      }
      return builds;
    },
  },
];
