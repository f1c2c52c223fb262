import { inspectCode } from '../../languages/code.js';
import type { Language } from '../../languages/source.js';
import { listAncestors } from '../../paths/path-context.js';
import type { Invocation } from '../../program.js';
import { define, disablesStanding, type Rule, runsCode, runsDownload } from '../../rule.js';
import { DOWNLOAD, hasUnknown, indexByWord } from '../../text.js';
import type { FileContents } from '../../workspace/contents.js';
import { expandGlob, globCharacter } from '../../workspace/globs.js';
import { analyzeSource, analyzeTask, isKnown, listTexts, loadContents } from './run.js';
import { runsScript, runUnlessActive } from './run.js';

const runsOversizedScript = define.dangerous(
  'script.oversized',
  'The script is too large to be checked. Let the user run it, or split it into smaller ones.',
);

/** Autotools generates these, and they are usually too large to be read. */
const autotoolsScript = /\/(?:configure|config\.status|libtool)$/;

const languages = indexByWord<Language | 'shell'>({
  'sh bash zsh dash ksh mksh ash': 'shell',
  'python pypy uv py': 'python',
  'node nodejs tsx ts-node bun deno zx js mjs cjs ts': 'javascript',
  'ruby rb': 'ruby',
  'perl pl': 'perl',
  php: 'php',
});

/** The language that the `#!` line of `text` names. Without one, the shell runs the file. */
export function getLanguage(text: string): Language | 'shell' {
  if (!text.startsWith('#!')) return 'shell';
  const words = text
    .slice(2, 256)
    .split('\n', 1)[0]!
    .split(/[\s/]+/);
  const names = words.map((word) => /^[a-z-]*/.exec(word)![0]);
  return names.map((name) => languages.get(name)).find(Boolean) ?? 'other';
}

type Mode = 'execute' | 'interpret' | 'source';

/** A program in another language is exempt, since a bundle is usually too large to be read. */
function isOversizedScript(path: string, contents: FileContents, mode: Mode): boolean {
  const { oversizedFirstLine, isAuthored } = contents;
  if (oversizedFirstLine === undefined || (!isAuthored && autotoolsScript.test(path))) return false;
  return mode !== 'execute' || getLanguage(oversizedFirstLine) === 'shell';
}

function analyzeShellText(
  cmd: Invocation,
  path: string,
  text: string,
  args: string[],
  mode: Mode,
): void {
  const shellScope = cmd.frame.shellScope ?? cmd.frame.scope;
  const scope = mode === 'source' ? shellScope : cmd.frame.scope.createChildScope();
  const { positional } = scope;
  const callerPath = scope.getVariable('BASH_SOURCE');
  if (mode !== 'source' || args.length > 0) scope.positional = args;
  if (mode !== 'source') scope.setVariable('0', path);
  scope.exitsOnError ||= mode === 'execute' ? /^#!\S+ -\w{0,8}e/.test(text) : cmd.hasOption('-e');
  scope.setVariable('BASH_SOURCE', path);
  cmd.stdout = cmd.shell.analyzeScript(text, { ...cmd.frame, scope, shellScope: undefined });
  scope.setVariable('BASH_SOURCE', callerPath);
  scope.positional = positional;
}

/** The files that `path` names. This machine's directories say nothing about another host's. */
const listMatches = (cmd: Invocation, path: string): string[] =>
  (globCharacter.test(path) || cmd.analysis.files.recursiveGlobs.has(path)) &&
  !cmd.frame.scope.isRemote
    ? expandGlob(cmd.analysis, cmd.classifyPath(path).path)
    : [path];

/**
 * Analyzes the file at `path` as a program or a shell script, and returns the rule for running it.
 * Each match of a glob counts, since a loop or `xargs` may run them all.
 */
export function inspectScriptFile(cmd: Invocation, path: string, args: string[], mode: Mode): Rule {
  const rules = listMatches(cmd, path).map((match) => inspectScript(cmd, match, args, mode));
  return rules.includes(runsCode) ? runsCode : runsScript;
}

function inspectScript(cmd: Invocation, path: string, args: string[], mode: Mode): Rule {
  cmd.checkAccess('list', path);
  // Like `standing hook`, this script can record a prompt as the user's.
  if (/(?:^|\/)standing-hook\.sh$/i.test(path)) cmd.addFinding(disablesStanding);
  const contents = loadContents(cmd, path);
  const absolutePath = cmd.classifyPath(path).path;
  if (isOversizedScript(absolutePath, contents, mode)) cmd.addFinding(runsOversizedScript);
  const texts = listTexts(contents);
  // So `cd "$(dirname "$0")"` cannot fail.
  for (const directory of texts.length > 0 ? listAncestors(absolutePath) : [])
    cmd.analysis.createdDirectories.add(directory);
  const analyzeText = (text: string): void => {
    const hasShebang = contents.texts.includes(text) || contents.texts.length === 0;
    const language =
      mode === 'execute' ? getLanguage(hasShebang ? text : contents.texts[0]!) : 'shell';
    if (text.includes(DOWNLOAD)) cmd.addFinding(runsDownload);
    else if (language === 'shell') analyzeShellText(cmd, absolutePath, text, args, mode);
    else analyzeSource(cmd, contents.isAuthored, () => inspectCode(cmd, text, language));
    // The interpreter may be a wrapper or a shell that is not listed.
    if (language === 'other') cmd.analysis.runSpeculatively(() => cmd.analyzeScript(text, args));
  };
  runUnlessActive(cmd, [absolutePath, cmd.frame.scope.cwd, ...args].join('\0'), () => {
    if (contents.isAuthored) analyzeSource(cmd, true, () => texts.forEach(analyzeText));
    else texts.forEach(analyzeText);
  });
  return isKnown(contents) ? runsScript : runsCode;
}

/** Analyzes the source file at `path`, or each match of a glob, if any of it is known. */
export function inspectSourceFile(cmd: Invocation, path: string, language: Language): void {
  for (const match of listMatches(cmd, path)) inspectSource(cmd, match, language);
}

function inspectSource(cmd: Invocation, path: string, language: Language): void {
  // Node adds the extension, and Python runs a directory's `__main__.py`.
  const suffix = language === 'python' ? '/__main__.py' : '.js';
  if (!/\.\w+$/.test(path)) inspectSource(cmd, path + suffix, language);
  const contents = loadContents(cmd, path);
  analyzeSource(cmd, contents.isAuthored, () => {
    for (const text of listTexts(contents)) inspectCode(cmd, text, language);
  });
}

/**
 * Like `inspectSourceFile`, for a test or a known program: only a specific finding raises its class.
 * A glob is not expanded, since it may select a whole test suite.
 */
export function inspectRoutineSource(cmd: Invocation, path: string, language: Language): void {
  analyzeTask(cmd, false, () => inspectSource(cmd, path, language));
}

/** Analyzes the program `name` in each directory that the call has added to `PATH`. */
export function inspectSearchPath(cmd: Invocation, name: string, args: string[]): void {
  for (const directory of cmd.frame.scope.getVariable('PATH').split(':'))
    if (!hasUnknown(directory))
      inspectScriptFile(cmd, `${directory || '.'}/${name}`, args, 'execute');
}
