import { inspectCode } from '../languages/code.js';
import { applyPatch } from '../languages/patch.js';
import type { Language } from '../languages/source.js';
import type { Inspector, Invocation, Program } from '../program.js';
import { builds, reads, type Rule, runsCode, runsDownload } from '../rule.js';
import { ParsedArguments } from '../shell/options.js';
import { DOWNLOAD, getBaseName, UNKNOWN } from '../text.js';
import { parseLineEdit } from '../workspace/text-edits.js';
import { inspectRoutineSource, inspectSourceFile } from './scripts/script-file.js';

/** Script paths of known programs, and the program name to analyze each as. */
const knownScripts: [RegExp, string][] = [
  [/(?:^|\/)manage\.py$/, 'manage.py'],
  [/(?:^|\/)artisan$/, 'artisan'],
  [/(?:^|\/)bin\/console$/, 'doctrine'],
  [/(?:^|\/)bin\/rails$/, 'rails'],
  [/(?:^|\/)standing\.js$/, 'standing'],
];

/** The script is the first operand, or stdin if there is none. */
function inspectScript(cmd: Invocation, language: Language, operands = cmd.operands): Rule {
  const [path = '-', ...args] = operands;
  if (path.includes(DOWNLOAD) || /^https?:\/\//.test(path)) return runsDownload;
  const isInstalled = /(?:^|\/)(?:node_modules\/\.bin|vendor\/bin)\/[^/]+$/.test(path);
  const knownName = knownScripts.find(([pattern]) => pattern.test(path))?.[1];
  const name = isInstalled ? getBaseName(path) : knownName;
  if (name) inspectRoutineSource(cmd, path, language);
  else if (!/^(?:-|\/dev\/stdin)$/.test(path)) inspectSourceFile(cmd, path, language);
  else if (cmd.stdin !== undefined) inspectCode(cmd, cmd.stdin, language);
  if (name) {
    cmd.analyzeCommand([name, ...args]);
    return cmd.classifyPath(path).zone.match(/^(?:workspace|generated)$/) ? builds : runsCode;
  }
  checkStandingPaths(cmd, args);
  return runsCode;
}

/** Treats an argument in Standing's home as a read: no script needs those files. */
function checkStandingPaths(cmd: Invocation, args: string[]): void {
  const isStandingPath = (arg: string): boolean =>
    arg.includes('/') && cmd.classifyPath(arg).zone === 'standing';
  cmd.checkAccess('read', args.filter(isStandingPath));
}

function inspectCodeOrScript(cmd: Invocation, language: Language, codeFlags: string): Rule {
  const code = cmd.getValues(codeFlags);
  if (code.length === 0) return inspectScript(cmd, language);
  inspectCode(cmd, code.join('\n'), language);
  checkStandingPaths(cmd, cmd.operands);
  return runsCode;
}

const hasOnlyOption = ({ args }: Invocation, option: string): boolean =>
  args.length === 1 && args[0] === option;

function inspectPython(cmd: Invocation): Rule {
  if (hasOnlyOption(cmd, '-V')) return reads;
  const first = cmd.options.find(({ name }) => name === '-c' || name === '-m');
  if (first?.name !== '-m') return inspectCodeOrScript(cmd, 'python', '-c');
  // All arguments after the module name belong to the module.
  const index = cmd.args.findIndex((arg) => /^-[a-zA-VYZ]*?m/.test(arg));
  const args = cmd.args.slice(cmd.args[index + 1] === first.value ? index + 2 : index + 1);
  return inspectModule(cmd, first.value ?? UNKNOWN, args);
}

function inspectModule(cmd: Invocation, module: string, args: string[]): Rule {
  const { operands } = new ParsedArguments(args, { valueFlags: '--indent --prompt' });
  if (module === 'json.tool') {
    cmd.checkAccess('read', operands[0]);
    cmd.checkAccess('write', operands[1]);
    return reads;
  }
  inspectRoutineSource(cmd, `${module.replaceAll('.', '/')}.py`, 'python');
  if (module === 'venv') cmd.checkAccess(args.includes('--clear') ? 'wipe' : 'write', operands);
  else if (/^(?:py_compile|compileall)$/.test(module)) cmd.checkAccess('read', operands);
  else if (!/^(?:unittest|doctest|build)$/.test(module))
    cmd.analyzeCommand([module === 'django' ? 'django-admin' : module, ...args]);
  return builds;
}

function inspectNode(cmd: Invocation): Rule {
  if (hasOnlyOption(cmd, '-v')) return reads;
  const preloads = cmd.getValues('-r --require --import --loader');
  for (const path of preloads) inspectSourceFile(cmd, path, 'javascript');
  const task = cmd.getValue('--run');
  if (task !== undefined) {
    cmd.analyzeCommand(['npm', 'run', task]);
    return preloads.length === 0 ? builds : runsCode;
  }
  if (cmd.hasOption('-p --print') && !cmd.hasOption('-e --eval')) {
    inspectCode(cmd, cmd.operands[0] ?? cmd.stdin ?? UNKNOWN, 'javascript');
    return runsCode;
  }
  const isPlain =
    !cmd.hasOption('-e --eval') && preloads.every((name) => /^(?:tsx|ts-node\b.*)$/.test(name));
  if (!isPlain || !cmd.hasOption('--test --check -c'))
    return inspectCodeOrScript(cmd, 'javascript', '-e --eval');
  if (cmd.hasOption('--test'))
    for (const path of cmd.operands) inspectRoutineSource(cmd, path, 'javascript');
  cmd.checkAccess('read', cmd.operands);
  return builds;
}

function inspectDeno(cmd: Invocation): Rule | undefined {
  const [word = '', ...rest] = cmd.operands;
  if (word === 'eval') inspectCode(cmd, rest.join('\n'), 'javascript');
  if (/^(?:test|check|lint|fmt|bench|doc|info|cache)$/.test(word)) return builds;
  if (word === 'publish') {
    cmd.analyzeCommand(['npm', ...cmd.args]);
    return runsCode;
  }
  return inspectScript(cmd, 'javascript', word === 'run' ? rest : cmd.operands);
}

/** Perl and Ruby share the options `-i`, `-n` and `-p` for line-by-line editing. */
function defineLineEditor(
  language: 'perl' | 'ruby',
  codeFlags: string,
  valueFlags: string,
): Program {
  const syntax = { valueFlags: `${codeFlags} ${valueFlags}`, stopsAtOperand: true };
  return {
    names: language,
    ...syntax,
    inspect(cmd) {
      if (hasOnlyOption(cmd, '-v')) return reads;
      // The characters after `-i` are a backup suffix, not options.
      const args = cmd.args.map((arg) => arg.replace(/^(-[\dalnpw]*i).+/, '$1'));
      const options = new ParsedArguments(args, syntax);
      const code = options.getValues(codeFlags).join('\n');
      const files = options.operands.slice(code ? 0 : 1);
      if (options.hasOption('-i'))
        cmd.checkAccess('write', files, { added: code, edits: [parseLineEdit(code, true)] });
      else if (options.hasOption('-n -p')) cmd.checkAccess('read', files);
      if (!code) return inspectScript(cmd, language, options.operands);
      inspectCode(cmd, code, language);
      checkStandingPaths(cmd, files);
      return runsCode;
    },
  };
}

function defineInterpreter(
  names: string,
  language: Language,
  codeFlags: string,
  flags: string,
): Program {
  const inspect: Inspector = (cmd) =>
    hasOnlyOption(cmd, '-v') ? reads : inspectCodeOrScript(cmd, language, codeFlags);
  return { names, valueFlags: `${codeFlags} ${flags}`, stopsAtOperand: true, inspect };
}

export const interpreters: Program[] = [
  {
    names: 'python pypy py ipython',
    valueFlags: '-c -m -W -X',
    stopsAtOperand: true,
    inspect: inspectPython,
  },
  {
    names: 'node nodejs tsx ts-node ts-node-esm vite-node',
    valueFlags:
      '-e --eval -r --require --import --loader --run --env-file --conditions --input-type --tsconfig -P --project',
    stopsAtOperand: true,
    inspect: inspectNode,
  },
  { names: 'deno', valueFlags: '-c --config --import-map', inspect: inspectDeno },
  defineLineEditor('perl', '-e -E', '-I -M -m'),
  defineLineEditor('ruby', '-e', '-I -r -C'),
  defineInterpreter('php', 'php', '-r -R -B -E', '-d -c'),
  defineInterpreter('lua luajit rscript julia osascript', 'other', '-e', '-l'),
  applyPatch,
];
