import { isHighRiskClass } from '#kernel';
import { CommandTrace, type TracedPart } from './command-trace.js';
import type { CompiledSettings } from './compiled-settings.js';
import type { Effect } from './effect.js';
import { EffectList } from './effect-list.js';
import { normalizeResource } from './effects/command.js';
import { FindingList } from './finding-list.js';
import type { GuardResult } from './guard-result.js';
import { MoveTracker } from './paths/moves.js';
import type { PathContext } from './paths/path-context.js';
import { define, type Rule, unrecognised } from './rule.js';
import { hasUnknown, UNKNOWN } from './text.js';
import { FileLog } from './workspace/file-log.js';
import type { CallReplayer } from './workspace/history.js';
import {
  type Answers,
  type AnswerTypes,
  getQuestionKey,
  type Question,
} from './workspace/questions.js';
import { findSourceLine } from './workspace/source-line.js';

export const tooComplex = define.dangerous(
  'too-complex',
  'It nests or expands too far to be checked. Split it into simpler commands.',
);

class BudgetExceededError extends Error {}

const depthMax = 100;

/** The findings of one call, and the limits that keep analysis time linear in its length. */
export class AnalysisContext {
  files = new FileLog();
  /** Set if the caller answers questions. */
  replayer: CallReplayer | undefined;
  /** For the replay of an earlier call, its `seq`: later changes do not count. */
  beforeSeq = Infinity;
  questions = new Map<string, Question>();
  /** The rules whose findings are dropped, unless the policy has changed their class. */
  mutedRuleIds: ReadonlySet<string> = new Set();
  spentBudget = 0;
  isOverBudget = false;
  /** Symbolic links that the call has created: link path to target path. */
  readonly symlinks = new Map<string, string>();
  /** Directories that the call has created, into which `cd` cannot fail. */
  readonly createdDirectories = new Set<string>();
  moves = new MoveTracker((amount) => this.consumeBudget(amount));
  /** The number of high-risk findings so far, including repeated ones. */
  highRiskCount = 0;
  readonly commands: string[][] = [];
  readonly trace = new CommandTrace();
  private readonly effects = new EffectList();
  private readonly budgetedTexts = new Set<string>();
  private hasAnswers: boolean | undefined;
  private mutedCount = 0;
  /** The rule of the next finding, if its effects are already reported. */
  describedRule: Rule | undefined;
  private guessCount = 0;
  private isSpeculative = false;
  private isProbing = false;
  private readonly findings = new FindingList();
  private budget = 1_000_000;
  private depth = 0;

  constructor(
    readonly pathContext: PathContext,
    readonly settings: CompiledSettings,
    /** Undefined if the caller answers no questions. */
    private readonly answers?: Answers,
  ) {}

  /** Whether any file's content can be known. */
  get hasFileSources(): boolean {
    return this.answers !== undefined || this.files.writes.length > 0;
  }

  get isInTask(): boolean {
    return this.mutedRuleIds.has(unrecognised.id);
  }

  /** Returns the answer about `path` if there is one, and reports the question in any case. */
  findAnswer<Kind extends keyof AnswerTypes>(
    kind: Kind,
    path: string,
  ): AnswerTypes[Kind] | undefined {
    if (!this.answers || hasUnknown(path)) return undefined;
    const question = { kind, path };
    const key = getQuestionKey(question);
    this.questions.set(key, question);
    // Most calls have no answers, and a property lookup would intern each new key.
    this.hasAnswers ??= Object.values(this.answers.values).some((value) => value !== undefined);
    if (!this.hasAnswers) return undefined;
    return this.answers.values[key] as AnswerTypes[Kind] | undefined;
  }

  /** `rule` is the rule that the effect matched. An uncertain effect counts only if it is high-risk. */
  addEffect(effect: Omit<Effect, 'rule'>, rule?: Rule): void {
    const isHighRisk = rule !== undefined && isHighRiskClass(this.settings.getRuleClass(rule));
    this.describedRule = rule;
    this.trace.part?.effects.push(effect);
    if (this.isProbing || (this.isSpeculative && !isHighRisk)) return;
    if (isHighRisk && this.isMuted(rule)) return;
    this.trace.addEffect(effect);
    this.effects.add(isHighRisk ? { ...effect, rule: rule.id } : effect, this.trace.programs);
  }

  /** Adds 12 budget units per character of `text`, which is part of the call. */
  extendBudget(text: string): void {
    this.budget += text.length * 12;
  }

  /** Extends the budget for `text`, the content of a file, the first time that it is read. */
  extendBudgetOnce(text: string): void {
    if (!this.budgetedTexts.has(text)) this.extendBudget(text);
    this.budgetedTexts.add(text);
  }

  private isMuted(rule: Rule): boolean {
    return this.mutedRuleIds.has(rule.id) && this.settings.getRuleClass(rule) === rule.class;
  }

  /** Runs `analyze` without the findings of `ruleIds`. Returns whether it had none of them. */
  runMuted(ruleIds: ReadonlySet<string>, analyze: () => void): boolean {
    const { mutedRuleIds, mutedCount } = this;
    this.mutedRuleIds = ruleIds;
    analyze();
    this.mutedRuleIds = mutedRuleIds;
    return this.mutedCount === mutedCount;
  }

  /** Prepares to analyze the call from its start, with the content of the files that it passes on. */
  restartWithStreams(): void {
    this.files = new FileLog(true);
    this.moves = new MoveTracker((amount) => this.consumeBudget(amount));
    this.symlinks.clear();
    this.createdDirectories.clear();
    this.commands.length = 0;
    this.budget += this.spentBudget;
  }

  /** A high-risk finding that no effect describes gets a `change` of `matchedText`. */
  addFinding(rule: Rule, matchedText: string): void {
    if (this.describedRule !== rule && isHighRiskClass(this.settings.getRuleClass(rule)))
      this.addEffect({ action: 'change', resource: normalizeResource(matchedText) }, rule);
    this.describedRule = undefined;
    this.trace.part?.rules.push(rule);
    if (this.isMuted(rule)) return void (this.mutedCount += 1);
    let guardClass = this.settings.getRuleClass(rule);
    if (isHighRiskClass(guardClass)) this.highRiskCount += 1;
    if (this.isProbing) return;
    if (this.isSpeculative) {
      if (!isHighRiskClass(guardClass)) return;
      guardClass = 'dangerous';
    }
    this.findings.add({ class: guardClass, rule: rule.id, advice: rule.advice, part: matchedText });
  }

  /** Runs `analyze` on an uncertain interpretation: only high-risk findings count, as `dangerous`. */
  runSpeculatively(analyze: () => void): void {
    if (this.isSpeculative) return;
    this.isSpeculative = true;
    this.files.runConditionally(analyze);
    this.isSpeculative = false;
  }

  /** Runs `analyze`, whose findings rest on a tool's name alone. */
  runGuess(analyze: () => void): void {
    const { highRiskCount } = this;
    analyze();
    this.guessCount += this.highRiskCount - highRiskCount;
  }

  /** Returns whether `analyze` has a high-risk finding, and records none of its findings. */
  probeHighRisk(analyze: () => void): boolean {
    const { highRiskCount, isProbing } = this;
    this.isProbing = true;
    this.files.runConditionally(analyze);
    const isHighRisk = this.highRiskCount > highRiskCount;
    [this.highRiskCount, this.isProbing] = [highRiskCount, isProbing];
    return isHighRisk;
  }

  /** Returns the rules and effects that `analyze` reports. */
  runTraced(analyze: () => void): TracedPart {
    const part = this.trace.tracePart(analyze);
    this.consumeBudget(part.rules.length + part.effects.length);
    return part;
  }

  /** Subtracts `amount`, in characters, and throws `BudgetExceededError` below zero. */
  consumeBudget(amount: number): void {
    this.budget -= amount;
    this.spentBudget += amount;
    if (this.budget < 0) throw new BudgetExceededError();
  }

  /** Runs `analyze` one level deeper. At `depthMax` it skips that level and returns `UNKNOWN`. */
  runNested(matchedText: string, analyze: () => string | void): string {
    if (this.depth >= depthMax) {
      this.addFinding(tooComplex, matchedText);
      return UNKNOWN;
    }
    this.depth += 1;
    const result = analyze();
    this.depth -= 1;
    return result ?? UNKNOWN;
  }

  /** An incomplete analysis gives `tooComplex`, so that padding cannot get a call allowed. */
  buildResult(callText: string, analyze: () => void): GuardResult {
    try {
      analyze();
    } catch (error) {
      if (!(error instanceof BudgetExceededError || error instanceof RangeError)) throw error;
      [this.isSpeculative, this.isProbing, this.isOverBudget] = [false, false, true];
      this.addFinding(tooComplex, callText);
    }
    if (this.answers && (this.answers.isTruncated || this.files.exceedsIndexLimit))
      this.addFinding(tooComplex, callText);
    if (!this.findings.worst) this.addFinding(unrecognised, callText);
    const { class: guardClass, rule, advice, part } = this.findings.worst!;
    const { pathContext, commands, files } = this;
    const effects = this.effects.toArray();
    const questions = [...this.questions.values()];
    return {
      class: guardClass,
      rule,
      advice,
      part,
      sourceLine: isHighRiskClass(guardClass) ? findSourceLine(files.loadedTexts, part) : undefined,
      findings: this.findings.items,
      isGuessed: guardClass === 'dangerous' && this.guessCount === this.highRiskCount,
      effects,
      effectPrograms: this.effects.listPrograms(),
      directCommands: this.trace.directCommands,
      pathContext,
      commands,
      fileWrites: files.writes,
      aliases: files.aliases,
      newPaths: [...files.newPaths],
      questions,
      trace: { commands: this.trace.commands, otherEffects: this.trace.otherEffects },
    };
  }
}
