import { isWithin } from '../paths/path-context.js';
import type { Inspector, Invocation, Program } from '../program.js';
import { define, reads, revealsSecret, type Rule, runsCode, unresolved } from '../rule.js';
import type { CommandFrame } from '../shell/invocation.js';
import { LISTING, propagateTaint, SECRET, UNKNOWN } from '../text.js';
import { computeEchoOutput, computePrintfOutput } from './printing.js';

export const showsEnvironment = define.unknown(
  'environment.show',
  'It shows the environment, which may hold secrets.',
);

const variableName = /^[A-Za-z_]\w*$/;

/** Returns the frame of the calling shell, which a builtin modifies. */
function getShellFrame({ frame }: Invocation): CommandFrame {
  return { ...frame, scope: frame.shellScope ?? frame.scope };
}

function assignVariable(cmd: Invocation, name: string, value: string, isExported = false): void {
  if (variableName.test(name))
    return cmd.shell.assignVariable(name, value, getShellFrame(cmd), isExported);
  // The shell executes the subscript in `a[$(command)]`.
  cmd.addFinding(unresolved);
  if (name.includes('[')) cmd.analyzeScript(`: ${name}`);
}

export function checkOutput(cmd: Invocation, text: string): Rule {
  cmd.stdout = text;
  return text.includes(SECRET) && !cmd.frame.isCaptured ? revealsSecret : reads;
}

/** Whether `path` is known to exist, so that `cd` cannot fail. */
function isExistingDirectory({ analysis }: Invocation, path: string): boolean {
  const { cwd, workspace, home } = analysis.pathContext;
  return (
    analysis.createdDirectories.has(path) ||
    [cwd, workspace, home, '/tmp'].some((directory) => isWithin(directory, path))
  );
}

function inspectCd(cmd: Invocation): Rule {
  const { scope } = getShellFrame(cmd);
  const [target = cmd.name === 'cd' ? cmd.frame.scope.getVariable('HOME') : '-'] = cmd.operands;
  const path = /^(?:-|\+\d+)$/.test(target) ? UNKNOWN : cmd.classifyPath(target).path;
  // An unknown directory already makes each relative path unresolved.
  if (path !== UNKNOWN && path !== scope.cwd && !isExistingDirectory(cmd, path))
    scope.fallbackCwds = [...scope.fallbackCwds, scope.cwd];
  scope.cwd = path;
  cmd.stdout = '';
  return reads;
}

function inspectDeclare(cmd: Invocation): Rule {
  cmd.stdout = '';
  if (cmd.operands.length === 0 || cmd.hasOption('-p')) return showsEnvironment;
  const isExported = cmd.name === 'export' || cmd.hasOption('-x');
  for (const operand of cmd.operands) {
    const [, name = operand, value = cmd.frame.scope.getVariable(name)] =
      /^([^=]*)=([^]*)$/.exec(operand) ?? [];
    // These options make the value a reference or an integer, or change its case.
    assignVariable(cmd, name, cmd.hasOption('-n -i -l -u') ? UNKNOWN : value, isExported);
  }
  return cmd.hasOption('-n') ? unresolved : reads;
}

function inspectRead(cmd: Invocation): Rule {
  const { stdin = UNKNOWN, operands } = cmd;
  const listedPaths = stdin.startsWith(LISTING) ? stdin.slice(1).trim() : undefined;
  const isOnePattern =
    listedPaths !== undefined && !listedPaths.includes('\n') && operands.length === 1;
  const value = isOnePattern && cmd.name === 'read' ? listedPaths : propagateTaint(stdin);
  for (const name of [...operands, ...cmd.getValues('-a')]) assignVariable(cmd, name, value);
  cmd.stdout = '';
  return reads;
}

function inspectPrintf(cmd: Invocation): Rule {
  const [format = '', ...values] = cmd.operands;
  const text = computePrintfOutput(format, values, cmd.analysis);
  const name = cmd.getValue('-v');
  if (name === undefined) return checkOutput(cmd, text);
  assignVariable(cmd, name, text);
  return reads;
}

function inspectSet(cmd: Invocation): Rule {
  if (cmd.args.length === 0) return showsEnvironment;
  const { scope } = getShellFrame(cmd);
  if (cmd.hasOption('-e') || cmd.getValues('-o').includes('errexit')) scope.exitsOnError = true;
  if (cmd.args.some((arg) => /^\+\w*[eo]/.test(arg))) scope.exitsOnError = false;
  if (cmd.separatorIndex !== undefined || cmd.operands.some((word) => !word.startsWith('+'))) {
    scope.positional = cmd.separatorIndex === 0 ? cmd.operands : undefined;
  }
  cmd.stdout = '';
  return reads;
}

function defineBuiltin(names: string, inspect: Inspector, valueFlags = ''): Program {
  return { names, valueFlags, stopsAtOperand: true, takesText: true, fallback: reads, inspect };
}

export const builtins: Program[] = [
  defineBuiltin(': true false break continue wait sleep jobs shopt getopts umask ulimit', (cmd) =>
    checkOutput(cmd, ''),
  ),
  defineBuiltin('exit return', (cmd) => {
    // The rest of the call may not run.
    cmd.analysis.files.conditionDepth += 1;
    return checkOutput(cmd, '');
  }),
  defineBuiltin('test [ let', (cmd) => {
    // Arithmetic evaluation executes substitutions in a quoted subscript.
    for (const arg of cmd.args)
      if (/\[[^\]]{0,100}(?:\$\(|`)/.test(arg)) cmd.analyzeScript(`: ${arg}`);
    return checkOutput(cmd, '');
  }),
  defineBuiltin('cd pushd popd chdir', inspectCd),
  defineBuiltin('pwd', (cmd) => checkOutput(cmd, `${cmd.frame.scope.cwd}\n`)),
  defineBuiltin('echo', (cmd) => checkOutput(cmd, computeEchoOutput(cmd.args))),
  defineBuiltin('printf', inspectPrintf, '-v'),
  defineBuiltin('export declare typeset local readonly', inspectDeclare),
  defineBuiltin('read mapfile readarray', inspectRead, '-a -d -n -N -p -u -i'),
  defineBuiltin('set', inspectSet, '-o'),
  defineBuiltin('shift', (cmd) => void (getShellFrame(cmd).scope.positional = undefined)),
  defineBuiltin('unset', (cmd) => {
    if (!cmd.hasOption('-f')) for (const name of cmd.operands) assignVariable(cmd, name, '');
  }),
  defineBuiltin('printenv', (cmd) =>
    cmd.operands.length === 0
      ? showsEnvironment
      : checkOutput(cmd, cmd.operands.map((name) => cmd.readVariable(name)).join('\n')),
  ),
  defineBuiltin('eval', (cmd) => {
    const words = cmd.args[0] === '--' ? cmd.args.slice(1) : cmd.args;
    cmd.stdout = cmd.shell.analyzeScript(words.join(' '), getShellFrame(cmd));
  }),
  defineBuiltin('trap', (cmd) => {
    const [handler, signal] = cmd.operands;
    if (handler === undefined || handler === '-' || signal === undefined) return;
    cmd.shell.analyzeScript(handler, { ...cmd.frame, scope: cmd.frame.scope.forkScope() });
  }),
  defineBuiltin('alias', (cmd) => {
    const definitions = cmd.operands.filter((operand) => operand.includes('='));
    for (const text of definitions) cmd.analyzeScript(text.slice(text.indexOf('=') + 1));
    return definitions.length > 0 ? runsCode : reads;
  }),
  defineBuiltin('command builtin', (cmd) => {
    if (cmd.hasOption('-v -V') || cmd.operands.length === 0) return;
    cmd.stdout = cmd.shell.analyzeCommand(cmd.operands, cmd.frame);
  }),
  defineBuiltin('hash', (cmd) => (cmd.hasOption('-p') ? runsCode : reads)),
];
