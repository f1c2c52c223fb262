import type { Invocation, Program } from '../program.js';
import { define, reads, type Rule, runsCode } from '../rule.js';
import { inspectScriptFile } from './scripts/script-file.js';

const activatesEnvironment = define.routine(
  'shell.activate',
  "It switches to the project's own tools.",
);

function inspectShell(cmd: Invocation): Rule {
  const words = cmd.operands.filter((word, index) => index > 0 || word !== '-');
  // `+e` and `+o posix` are options too.
  const isOperand = (word: string, index: number): boolean =>
    !word.startsWith('+') && words[index - 1] !== '+o';
  const index = words.findIndex(isOperand);
  if (index > 0) {
    cmd.analyzeCommand([cmd.name, ...(cmd.hasOption('-c') ? ['-c'] : []), ...words.slice(index)]);
    return reads;
  }
  const [first, ...rest] = words;
  const script = cmd.getValue('--command');
  if (script !== undefined) cmd.analyzeScript(script);
  else if (cmd.hasOption('-c')) cmd.analyzeScript(first ?? '', rest.slice(1));
  else if (first !== undefined && !cmd.hasOption('-s') && first !== '/dev/stdin') {
    if (cmd.hasOption('--rcfile --init-file')) cmd.addFinding(runsCode);
    if (!cmd.hasOption('-n')) return inspectScriptFile(cmd, first, rest, 'interpret');
    cmd.checkAccess('read', first);
    return reads;
  } else {
    if (cmd.stdin !== undefined) cmd.analyzeScript(cmd.stdin, words);
    return runsCode;
  }
  return cmd.hasOption('--rcfile --init-file') ? runsCode : reads;
}

export const shells: Program[] = [
  {
    names: 'sh bash zsh dash ksh mksh ash fish csh tcsh',
    valueFlags: '-o -O --rcfile --init-file --command',
    stopsAtOperand: true,
    takesText: true,
    inspect: inspectShell,
  },
  {
    names: 'source .',
    stopsAtOperand: true,
    inspect(cmd) {
      const [path = '', ...args] = cmd.operands;
      if (path === '/dev/stdin') cmd.analyzeScript(cmd.stdin ?? '');
      const rule = path === '/dev/stdin' ? runsCode : inspectScriptFile(cmd, path, args, 'source');
      const { zone } = cmd.classifyPath(path);
      if (zone === 'standing') cmd.checkAccess('read', path);
      const isActivation = /(?:^|\/)\.?v?env\/bin\/activate$/.test(path);
      return isActivation && zone === 'generated' ? activatesEnvironment : rule;
    },
  },
];
