// What earlier calls wrote, found by analyzing their stored payloads again.
import { type AnalysisContext, tooComplex } from '../analysis-context.js';
import { type CallLocation, listAncestors } from '../paths/path-context.js';
import { builtInRules, type Rule } from '../rule.js';
import { hasUnknown, UNKNOWN } from '../text.js';
import type { FileWrite } from './file-log.js';
import type { RecordedChange } from './questions.js';

const replayDepthMax = 16;
const replayBudgetMax = 8_000_000;

interface StoredCall extends CallLocation {
  input: Record<string, unknown>;
  /** The high-risk rule of written text that redaction removed. */
  redacted_rule?: string;
}

/** The write at `index` of the call that `analysis` describes. */
export interface WriteStep {
  analysis: AnalysisContext;
  index: number;
  /** Omitted for the current call. */
  change?: RecordedChange;
}

/** A change whose text cannot be read, and the rule that stands for it. */
interface OpaqueStep {
  rule: Rule;
  change: RecordedChange;
}

export type Step = WriteStep | OpaqueStep;

type AnalyzeCall = (tool: string, call: StoredCall, beforeSeq?: number) => AnalysisContext;
type Replay = { analysis: AnalysisContext; redactedRule: Rule | undefined };

/** Analyzes earlier calls, each at most twice, within one budget. */
export class CallReplayer {
  private readonly replays = new Map<string, Replay | undefined>();
  private depth = 0;
  private spentBudget = 0;

  constructor(private readonly analyzeCall: AnalyzeCall) {}

  /** With `usesAnswers`, the call's scripts and input files are looked up. Undefined past a limit. */
  replayCall({ seq, tool, payload }: RecordedChange, usesAnswers: boolean): Replay | undefined {
    return this.replays.getOrInsertComputed(`${seq} ${usesAnswers}`, () => {
      if (!payload || this.depth >= replayDepthMax || this.spentBudget > replayBudgetMax) return;
      const unknownEscape = JSON.stringify(UNKNOWN).slice(1, -1);
      const call = JSON.parse(payload.replaceAll('[REDACTED]', unknownEscape)) as StoredCall;
      this.depth += 1;
      const analysis = this.analyzeCall(tool, call, usesAnswers ? seq : undefined);
      this.depth -= 1;
      this.spentBudget += analysis.spentBudget;
      const ruleId = call.redacted_rule;
      const redactedRule = ruleId ? (builtInRules.get(ruleId) ?? tooComplex) : undefined;
      return analysis.isOverBudget ? undefined : { analysis, redactedRule };
    });
  }
}

export const getWrite = ({ analysis, index }: WriteStep): FileWrite =>
  analysis.files.writes[index]!;

/** The writes of `analysis` to `path`, and its copies, moves and links to an ancestor of `path`. */
export function listWrites(analysis: AnalysisContext, path: string): WriteStep[] {
  const { files } = analysis;
  if (files.writes.length === 0) return [];
  const ancestorIndexes = listAncestors(path).flatMap((ancestor) => files.getIndexes(ancestor));
  analysis.consumeBudget(path.length ** 2 / 512);
  analysis.consumeBudget(ancestorIndexes.length + files.getIndexes(path).length);
  return ancestorIndexes
    .filter((index) => files.writes[index]!.source !== undefined)
    .concat(files.getIndexes(path))
    .sort((one, other) => one - other)
    .map((index) => ({ analysis, index }));
}

export const isCertain = (step: WriteStep): boolean =>
  !getWrite(step).isConditional && (step.change?.isCertain ?? true);

/** Whether `step` makes everything that `path` held before irrelevant. */
export function isOverwrite(step: Step, path: string): boolean {
  if ('rule' in step) return false;
  const write = getWrite(step);
  // Unknown text may be derived from the previous content.
  const isKnown = write.added !== undefined && !write.added.startsWith(UNKNOWN);
  return write.path === path && Boolean(write.isWhole) && isKnown && isCertain(step);
}

function listChangeSteps(analysis: AnalysisContext, path: string, change: RecordedChange): Step[] {
  const listSteps = (usesAnswers: boolean): Step[] => {
    const replay = analysis.replayer?.replayCall(change, usesAnswers);
    if (!replay) return [{ rule: tooComplex, change }];
    const steps = listWrites(replay.analysis, path).map((step) => ({ ...step, change }));
    return replay.redactedRule ? [...steps, { rule: replay.redactedRule, change }] : steps;
  };
  const steps = listSteps(false);
  const isResolved = (step: Step): boolean =>
    'rule' in step || (getWrite(step).path === path && !hasUnknown(getWrite(step).added ?? ''));
  return steps.length > 0 && steps.every(isResolved) ? steps : listSteps(true);
}

/** The earlier writes to `path` since it was last overwritten, oldest first. */
export function listRecordedSteps(analysis: AnalysisContext, path: string): Step[] {
  const changes = (analysis.findAnswer('changes', path) ?? [])
    .concat(analysis.findAnswer('directoryChanges', path) ?? [])
    .filter(({ seq }) => seq < analysis.beforeSeq);
  const steps: Step[][] = [];
  for (const change of changes.sort((one, other) => other.seq - one.seq)) {
    const changeSteps = listChangeSteps(analysis, path, change);
    steps.push(changeSteps);
    if (changeSteps.some((step) => isOverwrite(step, path))) break;
    if (change.followsGap) steps.push([{ rule: tooComplex, change }]);
  }
  return steps.reverse().flat();
}
