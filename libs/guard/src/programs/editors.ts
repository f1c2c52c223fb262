import type { TextEdit } from '../paths/hook-settings.js';
import type { Invocation, Program } from '../program.js';
import { reads, type Rule, runsCode, unresolved } from '../rule.js';
import { hasUnknown, propagateTaint, UNKNOWN } from '../text.js';
import { parseLineEdit } from '../workspace/text-edits.js';
import { showsEnvironment } from './builtins.js';
import { readContents } from './readers.js';

/** Returns the index after the first unescaped `delimiter` at or after `startIndex`. */
function findSectionEnd(script: string, startIndex: number, delimiter: string): number {
  let index = startIndex;
  while (index < script.length && script[index] !== delimiter)
    index += script[index] === '\\' ? 2 : 1;
  return index + 1;
}

/** Checks the commands of a sed script that read a file, write a file or run a program. Returns its edits. */
function inspectSedScript(cmd: Invocation, script: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let index = 0;
  const addEdit = (start: number): void => {
    const hasAddress = /[^;\n]/.test(script[start - 1] ?? ';');
    edits.push(parseLineEdit(script.slice(start, index), hasAddress));
  };
  const readRestOfLine = (): string =>
    script.slice(index, (index = findSectionEnd(script, index, '\n'))).trim();
  while (index < script.length) {
    const start = index;
    const letter = script[index++]!;
    if (letter === '/') index = findSectionEnd(script, index, '/');
    else if (letter === '\\') index = findSectionEnd(script, index + 1, script[index] ?? '');
    else if (letter === 's' || letter === 'y') {
      // The `e` and `w` flags are handled by the next iteration, as the commands `e` and `w`.
      const delimiter = script[index] ?? '';
      index = findSectionEnd(script, findSectionEnd(script, index + 1, delimiter), delimiter);
      while (/[gpiImM\d]/.test(script[index] ?? '')) index += 1;
      addEdit(start);
    } else if ('aic#'.includes(letter)) {
      readRestOfLine();
      if (letter !== '#') addEdit(start);
    } else if ('dDGHNpPqQxz'.includes(letter)) edits.push({ added: '' });
    else if (':btT'.includes(letter)) while (/[^;\n]/.test(script[index] ?? ';')) index += 1;
    else if (letter === 'w' || letter === 'W') cmd.checkAccess('write', readRestOfLine());
    else if (letter === 'r' || letter === 'R') cmd.checkAccess('read', readRestOfLine());
    else if (letter === 'e') {
      cmd.addFinding(runsCode);
      cmd.analyzeScript(readRestOfLine());
    } else if (!/[\s\d$,~+!;{}=IMghlnF]/.test(letter)) cmd.addFinding(unresolved);
  }
  return edits;
}

/** A sed command that deletes or empties every line. */
const deleteAllPattern = /^(?:(?:1,\$|\/(?:\^|\$|\.|\.\*)\/) ?)?d$|^1?Q$|^s(\W)\^?\.\*\$?\1\1g?$/;

/** Whether the sed `script` discards all of its input. */
function isOutputEmpty(cmd: Invocation, script: string): boolean {
  if (cmd.hasOption('-f --file') || hasUnknown(script)) return false;
  if (cmd.hasOption('-n --quiet --silent')) return !/p/i.test(script);
  return deleteAllPattern.test(script.split(/[;\n]/, 1)[0]!.trim());
}

function inspectSed(cmd: Invocation): Rule {
  // The backup suffix is attached to `-i`, or is an empty argument in BSD sed.
  const normalized = cmd.withArgs(
    cmd.args.map((arg) => arg.replace(/^(-[nrEsuz]*[iI]).+/, '$1')).filter(Boolean),
  );
  const hasScriptOption = normalized.hasOption('-e -f --expression --file');
  const paths = [...normalized.operands];
  const scripts = hasScriptOption ? normalized.getValues('-e --expression') : paths.splice(0, 1);
  const script = scripts.join('\n');
  const edits = inspectSedScript(cmd, script);
  cmd.stdout = propagateTaint(readContents(cmd, paths));
  if (normalized.hasOption('-i -I --in-place')) {
    const delimiter = /^s(\W)/.exec(script)?.[1];
    const [, removed = script, added = ''] = delimiter ? script.split(delimiter) : [];
    cmd.checkAccess('write', paths, { removed, added, edits });
    if (isOutputEmpty(normalized, script)) cmd.checkAccess('wipe', paths);
  }
  return normalized.hasOption('-f --file') ? runsCode : reads;
}

function inspectAwk(cmd: Invocation): Rule {
  const hasScriptOption = cmd.hasOption('-f -e -E --file --source');
  const operands = [...cmd.operands];
  const sources = hasScriptOption ? cmd.getValues('-e --source') : operands.splice(0, 1);
  const program = sources.join('\n');
  const paths = operands.filter((operand) => !/^\w+=/.test(operand));
  const contents = readContents(cmd, paths);
  const isSilent = !cmd.hasOption('-f -E --file') && /^(?:0|\{\s*\})?$/.test(program.trim());
  if (cmd.getValues('-i --include').includes('inplace'))
    cmd.checkAccess(isSilent ? 'wipe' : 'write', paths);
  for (const [, script] of program.matchAll(/(?:system\s{0,4}\(|[^|]\|)\s{0,4}"([^"]{1,4096})/g)) {
    cmd.analyzeScript(script!.endsWith(' ') ? script + UNKNOWN : script!);
  }
  for (const [, arrow, path] of program.matchAll(/([<>])\s{0,4}"([~./][^"]{0,4096})"/g)) {
    cmd.checkAccess(arrow === '>' ? 'write' : 'read', path);
  }
  cmd.stdout = propagateTaint(contents);
  if (program.includes('ENVIRON')) return showsEnvironment;
  const hasSideEffects =
    /system|getline|@|ARGV|\bprintf?\b(?:"[^"]{0,200}"|[^";}]){0,400}?[>|]/.test(program);
  return hasSideEffects || cmd.hasOption('-f -E -l -o -p -d -W --file --exec --load')
    ? runsCode
    : reads;
}

export const editors: Program[] = [
  {
    names: 'sed gsed',
    valueFlags: '-e -f -l --expression --file --line-length',
    abbreviates: true,
    inspect: inspectSed,
  },
  {
    names: 'awk gawk mawk nawk',
    valueFlags:
      '-F -v -f -e -E -i -l -W --field-separator --assign --file --source --exec --include --load',
    booleanFlags: '-b -c -M -n -P -r -S --posix --traditional --re-interval --sandbox --csv',
    stopsAtOperand: true,
    inspect: inspectAwk,
  },
  {
    names: 'vi vim nvim ex ed nano emacs',
    valueFlags: '-c -S -u --cmd --eval',
    operands: 'write',
    fallback: runsCode,
    inspect(cmd) {
      cmd.checkAccess('read', cmd.operands);
      for (const text of cmd.getValues('-c --cmd'))
        if (/^:?!/.test(text)) cmd.analyzeScript(text.slice(text.indexOf('!') + 1));
    },
  },
];
