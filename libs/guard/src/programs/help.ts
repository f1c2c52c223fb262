import type { Case, Invocation, Program } from '../program.js';
import { splitWords, toWordSet } from '../text.js';

/** Options that take no value in any program. */
const commonBooleanFlags = toWordSet(
  '--force --yes -y --all --recursive --quiet -force -yes -all -recursive -quiet --auto-approve -auto-approve',
);

/** Whether the help option `name` is enabled, and cannot be the value of the option before it. */
export function hasHelpOption(
  cmd: Invocation,
  cases: readonly Case[] = [],
  name = '--help',
): boolean {
  if (!cmd.args.includes(name) || !cmd.isEnabled(name)) return false;
  const previous = cmd.options.findLast((option) => option.name === name)!.previousUnlistedName;
  return (
    previous === undefined ||
    commonBooleanFlags.has(previous) ||
    cases.some(({ flags = '' }) => splitWords(flags).includes(previous))
  );
}

/** Whether `cmd` only prints help or a version, so that its other arguments need no analysis. */
export function isHelpRequest(program: Program, cmd: Invocation): boolean {
  const { hasHelp, abbreviates, takesText } = program;
  const { args } = cmd;
  if (args.length === 1) return !takesText && (args[0] === '--help' || args[0] === '--version');
  // A program that accepts abbreviations uses getopt, which prints help or rejects the option.
  if (args[0] === '--help') return Boolean(hasHelp ?? abbreviates) && cmd.isEnabled('--help');
  if (!hasHelp || args.at(-1) !== '--help') return false;
  return args.slice(0, -1).every((arg) => /^\w[\w:.-]*$/.test(arg));
}
