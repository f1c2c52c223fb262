import { recordAccess } from '../record-access.js';
import { indexByName, type Program } from '../program.js';
import { reads, type Rule, runsDownload, unrecognised, unresolved } from '../rule.js';
import { findMatchingRule } from '../shell/cases.js';
import { type CommandFrame, Invocation, type ShellAnalyzer } from '../shell/invocation.js';
import { DOWNLOAD, getBaseName, hasUnknown, toWordSet } from '../text.js';
import { relaxDiscard } from './git/discards.js';
import { hasHelpOption, isHelpRequest } from './help.js';
import { findProgram } from './index.js';
import { classifyTask, destroysData } from './project.js';
import { runsScript } from './scripts/run.js';
import { inspectScriptFile, inspectSearchPath } from './scripts/script-file.js';
import {
  checkUnlistedValues,
  exclusionOption,
  hasUnlistedOption,
  inspectAlternativeParses,
  unlistedOption,
} from './unlisted-options.js';

/** Paths whose base name identifies the program: system directories and installed project tools. */
const trustedProgramPath =
  /^(?:\/usr(?:\/local)?|\/opt\/homebrew|\/snap)?\/s?bin\/[^/]+$|(?:^|\/)(?:node_modules\/\.bin|\.?venv\/bin|vendor\/bin|go\/bin|\.cargo\/bin)\/[^/]+$|^\.\/(?:gradlew|mvnw)$|^(?:\.\/)?bin\/(?:rails|rake|rspec)$/;

const speculativeArgsMax = 16;
const commandIntroducer = /^(?:-[cex]|--|(?:--)?(?:command|cmd|exec|run|shell))$/;

/** What a subcommand inherits from its program. */
interface DispatchContext {
  hasPolicyRule: boolean;
  hasHelp: boolean;
}

/** Analyzes one simple command and returns its stdout. */
export function dispatchCommand(
  shell: ShellAnalyzer,
  words: string[],
  frame: CommandFrame,
): string {
  const named = [getProgramName(words[0] ?? ''), ...words.slice(1)];
  return shell.analysis.trace.traceCommand(named, frame.stdin, () =>
    inspectCommand(shell, words, frame),
  );
}

function inspectCommand(shell: ShellAnalyzer, words: string[], frame: CommandFrame): string {
  const [path = '', ...args] = words;
  const name = getProgramName(path);
  const program = findProgram(name);
  const cmd = new Invocation(name, args, program ?? {}, shell, frame);
  shell.analysis.commands.push([name, ...args]);
  const policyRule = findPolicyRule(cmd, program);
  if (policyRule) cmd.addFinding(policyRule);

  if (hasUnknown(path)) cmd.addFinding(path.includes(DOWNLOAD) ? runsDownload : unresolved);
  else if (path.includes('/') && !trustedProgramPath.test(path)) {
    const rule = inspectScriptFile(cmd, path, args, 'execute');
    if (!policyRule) cmd.addFinding(rule);
    if (rule === runsScript && !program) return cmd.stdout;
  } else if (path.includes('/') && !path.startsWith('/'))
    inspectScriptFile(cmd, path, args, 'execute');

  if (!program) {
    if (!path.includes('/')) inspectSearchPath(cmd, path, args);
    if (!policyRule) cmd.addFinding(isDestructiveSubcommand(args) ? destroysData : unrecognised);
    analyzeUnknownProgram(cmd);
  } else if (isHelpRequest(program, cmd)) {
    cmd.addFinding(reads);
  } else {
    const hasHelp = Boolean(program.hasHelp);
    inspectProgram(program, cmd, { hasPolicyRule: policyRule !== undefined, hasHelp });
  }
  return cmd.stdout;
}

function findPolicyRule(cmd: Invocation, program?: Program): Rule | undefined {
  const { name, args, shell, frame } = cmd;
  const cases = shell.analysis.settings.getProgramCases(name);
  if (cases.length === 0) return undefined;
  const syntax = { valueFlags: program?.valueFlags, hasWordOptions: program?.hasWordOptions };
  return findMatchingRule(cases, new Invocation(name, args, syntax, shell, frame));
}

/** Case-insensitive file systems execute `RM` as `rm`. */
const getProgramName = (path: string): string =>
  getBaseName(path)
    .toLowerCase()
    .replace(/\.(?:exe|cmd)$/, '');

function inspectProgram(program: Program, cmd: Invocation, context: DispatchContext): void {
  if (program.booleanFlags !== undefined) {
    if (!context.hasPolicyRule && hasUnlistedOption(cmd)) cmd.addFinding(unlistedOption);
    inspectAlternativeParses(cmd, (alternative) => applyProgram(program, alternative, context));
  }
  applyProgram(program, cmd, context);
}

function applyProgram(program: Program, cmd: Invocation, context: DispatchContext): void {
  const matchedRule =
    program.inspect?.(cmd) ?? (program.cases && findMatchingRule(program.cases, cmd));
  const [word = '', ...rest] = cmd.operands;
  const subcommand =
    !matchedRule && program.subcommands && indexByName(program.subcommands).get(word);
  if (subcommand) {
    const inner = new Invocation(word, rest, subcommand, cmd.shell, cmd.frame, cmd);
    if (cmd.options.some(({ name }) => hasUnknown(name))) cmd.addFinding(unresolved);
    cmd.analysis.trace.traceProgram([word], () => inspectProgram(subcommand, inner, context));
    cmd.stdout = inner.stdout;
    return;
  }
  const rule = relaxDiscard(cmd, matchedRule ?? program.fallback ?? unrecognised);
  // Only the program's own rule is replaced: a command that it runs may ignore `--help`.
  if (rule.class === 'dangerous' && context.hasHelp && hasHelpOption(cmd, program.cases))
    cmd.addFinding(reads);
  else if (rule !== unrecognised || !context.hasPolicyRule) cmd.addFinding(rule);
  if (program.operands) cmd.checkAccess(program.operands, cmd.operands);
  if (program.inputs) cmd.checkAccess('read', cmd.getValues(program.inputs));
  if (program.outputs) cmd.checkAccess('write', cmd.getValues(program.outputs));
  if (program.takesText) return;
  checkUnlistedValues(program, cmd, rule);
  if (cmd.operands.some(hasUnknown) || cmd.options.some(({ name }) => hasUnknown(name)))
    cmd.addFinding(unresolved);
  // No program needs a path in Standing's home as an argument.
  if (!program.operands && rule.class !== 'read_only') checkSecretArguments(cmd, 'standing');
}

/** Whether the first two `args` are a subcommand such as `purge` or `db reset`. */
function isDestructiveSubcommand(args: string[]): boolean {
  const words = args.slice(0, 2);
  const end = words.findIndex((word) => !/^[a-z][a-z:]*$/.test(word));
  const isDryRun = args.includes('--help') || args.includes('--dry-run');
  return !isDryRun && classifyTask(words.slice(0, end === -1 ? 2 : end).join(' ')) === destroysData;
}

/** An unknown program may be a wrapper, so its arguments are analyzed speculatively. */
function analyzeUnknownProgram(cmd: Invocation): void {
  const { args, analysis } = cmd;
  checkSecretArguments(cmd, 'secret');
  const { stdout } = cmd;
  analysis.runSpeculatively(() => {
    for (const [index, arg] of args.slice(0, speculativeArgsMax).entries()) {
      const option = /^--(?:command|cmd|exec|run)=/.exec(arg)?.[0];
      const isCommandText = index === 0 || commandIntroducer.test(args[index - 1]!);
      const mayBeProgram = index < args.length - 1 && !ambiguousNames.has(arg);
      if (option) cmd.analyzeScript(arg.slice(option.length));
      else if (/\s/.test(arg) && isCommandText) cmd.analyzeScript(arg);
      else if (mayBeProgram && findProgram(getProgramName(arg)))
        cmd.analyzeCommand(args.slice(index));
    }
  });
  cmd.stdout = stdout;
}

/** Program names that are also common subcommands and are high-risk with any arguments. */
const ambiguousNames = toWordSet(
  'su kill mount umount service init format shutdown reboot halt passwd at truncate',
);

/** A secret file after an option such as `--env-file` is only used; as an operand it may be printed. */
function checkSecretArguments(cmd: Invocation, zone: 'secret' | 'standing'): void {
  const { standingHome } = cmd.analysis.pathContext;
  for (const [index, arg] of cmd.args.entries()) {
    const mayBeStandingPath =
      arg.includes('.standing') || (standingHome !== undefined && arg.includes(standingHome));
    if (/\s/.test(arg) || !(mayBeStandingPath || (zone === 'secret' && /[./]/.test(arg)))) continue;
    if (exclusionOption.test(arg.startsWith('-') ? arg : (cmd.args[index - 1] ?? ''))) continue;
    const target = cmd.classifyPath(arg.replace(/^[\w-]*=@?|^@/, ''));
    const isShown = !arg.startsWith('-') && !/^-[^=]*$/.test(cmd.args[index - 1] ?? '');
    if (target.zone === 'standing' || (target.zone === 'secret' && zone === 'secret' && isShown)) {
      cmd.addFinding(recordAccess(cmd.analysis, target, 'read'));
    }
  }
}
