import { type GuardClass, type GuardReport, isHighRiskClass, isLowRiskClass } from '#kernel';
import type { CommandTrace } from './command-trace.js';
import type { Effect } from './effect.js';
import type { PathContext } from './paths/path-context.js';
import type { FileWrite } from './workspace/file-log.js';
import type { PathAlias, Question } from './workspace/questions.js';
import type { SourceLine } from './workspace/source-line.js';

export interface GuardFinding {
  class: GuardClass;
  rule: string;
  advice: string;
  /** The source text that matched the rule. */
  part: string;
}

export interface GuardResult extends GuardFinding {
  /** Where `part` is, if it is high-risk and in a file that the call runs. */
  sourceLine: SourceLine | undefined;
  /** All findings, in order of detection. */
  findings: GuardFinding[];
  /** Every high-risk finding rests on the tool's name alone. */
  isGuessed: boolean;
  effects: Effect[];
  /** For each of `effects`, the programs that cause it, outermost first. */
  effectPrograms: string[];
  /** The members of `commands` that no script or other program runs. */
  directCommands: string[][];
  pathContext: PathContext;
  /** The words of each simple command that the call would run. */
  commands: string[][];
  /** What the call would write to each file, in order. */
  fileWrites: FileWrite[];
  /** The links that it would create, and the moves that it would make. */
  aliases: PathAlias[];
  /** The files and directories that it would create, as far as inspection shows. */
  newPaths: string[];
  /** What the guard asked about files, whether or not it had an answer. */
  questions: Question[];
  trace: Pick<CommandTrace, 'commands' | 'otherEffects'>;
}

/** Returns the form stored in the ledger, which contains no text of the call. */
export function summarizeGuardReport(result: GuardResult): GuardReport {
  const summary: GuardReport = { class: result.class, rule: result.rule };
  for (const { reach } of result.effects)
    if (reach && summary.reach !== 'external') summary.reach = reach;
  if (isLowRiskClass(result.class)) return summary;
  if (isHighRiskClass(result.class)) summary.advice = result.advice;
  else if (result.effects.some(({ action }) => action === 'delete')) summary.deletes = true;
  if (result.isGuessed) summary.guessed = true;
  const ruleIds = new Set<string>();
  for (const finding of result.findings)
    if (!isLowRiskClass(finding.class)) ruleIds.add(finding.rule);
  ruleIds.delete(result.rule);
  if (ruleIds.size > 0) summary.also = [...ruleIds];
  return summary;
}
