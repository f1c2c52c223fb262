// Conservative handling of options that a program's tables do not list.
import type { Invocation, Program } from '../program.js';
import { define, type Rule, runsCode } from '../rule.js';

export const unlistedOption = define.unknown(
  'option.unlisted',
  'It has an option that the guard does not know.',
);

const commandOption = /^--(?:.+-)?(?:program|command|cmd|pager|editor)$/;
const outputOption = /^--(?:.+-)?(?:out(?:put)?|log|report)(?:-?(?:file|dir|directory|path))?$/i;
export const exclusionOption = /^--(?:exclude|ignore|hide)/;

/** Whether an unlisted option may take one of the operands of `cmd` as its value. */
export const hasUnlistedOption = ({ operands, options }: Invocation): boolean =>
  operands.length > 0 && options.some(({ isListed, value }) => !isListed && value === undefined);

/** Calls `inspect` on each parse in which the first operand is an unlisted option's value. */
export function inspectAlternativeParses(
  cmd: Invocation,
  inspect: (cmd: Invocation) => void,
): void {
  let args = cmd.removeAmbiguousOption();
  while (args) {
    cmd.analysis.consumeBudget(args.length * 4);
    const alternative = cmd.withArgs(args);
    args = alternative.removeAmbiguousOption();
    cmd.analysis.runSpeculatively(() => inspect(alternative));
  }
}

/** Infers from each unlisted option's name whether its value is a command, an output or an input. */
export function checkUnlistedValues(program: Program, cmd: Invocation, rule: Rule): void {
  const { analysis } = cmd;
  const readsValues = rule.class === 'read_only' || program.booleanFlags !== undefined;
  for (const { name, value, nextOperand, isListed } of cmd.options) {
    const text = value ?? nextOperand;
    if (isListed || !text) continue;
    if (commandOption.test(name)) {
      cmd.addFinding(runsCode);
      analysis.runSpeculatively(() => cmd.analyzeScript(text));
    } else if (outputOption.test(name)) {
      analysis.runSpeculatively(() => cmd.checkAccess('write', text));
    } else if (readsValues && !exclusionOption.test(name)) {
      // Without a complete table, a separate argument is an operand, which `inspect` has checked.
      const path = program.booleanFlags === undefined ? value : text;
      analysis.runSpeculatively(() => cmd.checkAccess('read', path?.replace(/^@/, '')));
    }
  }
}
