import { describeServiceChange } from '../effects/services.js';
import { isPlainRead } from '../command-trace.js';
import { classifySql } from '../languages/sql.js';
import type { Case, Invocation, Program } from '../program.js';
import {
  queries,
  reads,
  revealsSecret,
  type Rule,
  runsCode,
  unrecognised,
  uploads,
} from '../rule.js';
import { findMatchingRule } from '../shell/cases.js';
import { DOWNLOAD, SECRET } from '../text.js';
import { hasHelpOption } from './help.js';
import { changesService, classifyOperands, deletesResource, issuesCredential } from './verbs.js';

interface Service extends Omit<Program, 'names'> {
  /** Options that print the plan without applying it. */
  dryRun?: string;
  /** Options with which the program ignores `dryRun`. */
  dryRunOverrides?: string;
}

/** Defines a service client. Its rule comes from `inspect`, else `cases`, else the verb. */
export function defineService(names: string, service: Service, table: Case[] = []): Program {
  const { dryRun, dryRunOverrides = '', inspect, cases = table, ...program } = service;
  return {
    names,
    hasHelp: !program.stopsAtOperand,
    cases,
    ...program,
    inspect(cmd) {
      if (isServiceHelp(cmd, cases)) return reads;
      if (cmd.hasOption('--post-renderer')) cmd.addFinding(runsCode);
      if (dryRun && cmd.isEnabled(dryRun) && !cmd.hasOption(dryRunOverrides)) return queries;
      const rule = inspect?.(cmd) ?? findMatchingRule(cases, cmd) ?? classifyOperands(cmd);
      if (rule === revealsSecret || rule === issuesCredential) cmd.stdout = SECRET;
      // A verb that is not known to read may change the service. Without one, Vercel deploys.
      const hasVerb = cmd.operands.length > 0 || /^(?:vercel|vc)$/.test(cmd.name);
      if (!rule && hasVerb) cmd.addEffects(describeServiceChange(cmd), unrecognised);
      return rule;
    },
  };
}

/** Whether `cmd` is a `help` or version command, or ends with a help option. */
export function isServiceHelp(cmd: Invocation, cases?: Case[]): boolean {
  const { args, options, parent } = cmd;
  const last = args.at(-1) ?? '';
  const isHelpOrVersion =
    (args[0] === 'help' && options.length === 0) ||
    (args.length === 1 && /^-(?:v|version)$/.test(last));
  if (isHelpOrVersion && !parent) return true;
  return (
    /^(?:--?help|-h)$/.test(last) &&
    options.at(-1)?.name === last &&
    hasHelpOption(cmd, cases, last)
  );
}

/** Runs `analyze` for a remote command, which changes the service unless it only reads. */
function analyzeRemotely(cmd: Invocation, analyze: () => void): void {
  cmd.enterProcess(undefined, true);
  if (!isPlainRead(cmd.analysis.runTraced(analyze)))
    for (const effect of describeServiceChange(cmd))
      if (effect.reach) cmd.analysis.addEffect(effect);
}

/** Analyzes `words` as a command on another host or in a container. */
export function inspectRemoteExec(cmd: Invocation, words: string[]): Rule {
  analyzeRemotely(cmd, () => cmd.analyzeCommand(words));
  return words.length > 0 ? queries : runsCode;
}

/** Analyzes `text`, or stdin if `text` is empty, as a script on another host. */
export function inspectRemoteShell(cmd: Invocation, text: string | undefined): Rule {
  const script = text || cmd.stdin;
  analyzeRemotely(cmd, () => script && cmd.analyzeScript(script));
  return runsCode;
}

/** If `isShell`, analyzes the value of the options `names` as a remote script. */
export function inspectRemoteOption(cmd: Invocation, names: string, isShell: boolean): Rule | void {
  if (isShell) return inspectRemoteShell(cmd, cmd.getValue(names));
}

/** Analyzes `words` as a local command with a service's secrets in its environment. */
export function analyzeWithSecrets(cmd: Invocation, words: string[]): Rule {
  if (/^(?:env|printenv)$/.test(words[0] ?? '') && words.length === 1) return revealsSecret;
  cmd.analyzeCommand(words);
  return runsCode;
}

export function inspectSql(cmd: Invocation, sql: string | undefined): Rule | undefined {
  if (sql === undefined) return;
  cmd.addFinding(queries);
  const rule = classifySql(sql);
  return rule === queries ? rule : cmd.addEffects(describeServiceChange(cmd), rule);
}

interface TransferOptions {
  /** Matches a remote path. */
  remote: RegExp;
  removesSource?: boolean;
  /** Files missing from the source are deleted from the target. */
  mirrors?: boolean;
}

/** Inspects a copy to the last of `paths` from the others. */
export function inspectTransfer(cmd: Invocation, paths: string[], mode: TransferOptions): Rule {
  const target = paths.at(-1);
  if (target === undefined || paths.length < 2) return changesService;
  const sources = paths.slice(0, -1);
  const local = sources.filter((path) => !mode.remote.test(path));
  cmd.checkAccess('read', local);
  if (mode.removesSource) cmd.checkAccess('move', local);
  if (mode.remote.test(target)) {
    return mode.mirrors ? deletesResource : local.length > 0 ? uploads : changesService;
  }
  cmd.stdout = DOWNLOAD;
  cmd.checkAccess('write', target);
  if (mode.mirrors) cmd.checkAccess('wipe', target);
  return mode.removesSource && local.length < sources.length ? deletesResource : queries;
}

/** `host:path`, `pod:path` or a URL. */
export const hostAndPath = /^[^/:]*(?:\/[^/:]*)?:/;
