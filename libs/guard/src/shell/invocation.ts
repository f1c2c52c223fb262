import { isHighRiskClass } from '#kernel';
import type { AnalysisContext } from '../analysis-context.js';
import type { Effect } from '../effect.js';
import { describeLocalChange } from '../effects/command.js';
import { describersByRuleId } from '../effects/rule-effects.js';
import { type ClassifiedPath, classifyPath, type FileAction } from '../paths/access.js';
import type { FileChange } from '../paths/hook-settings.js';
import { recordAccess } from '../record-access.js';
import type { Syntax } from '../program.js';
import { type Rule, unresolved } from '../rule.js';
import { propagateTaint } from '../text.js';
import { findMoveOrigins } from '../paths/aliases.js';
import { findStreamedText } from '../workspace/contents.js';
import { readVariable } from './environment.js';
import { ParsedArguments } from './options.js';
import type { Scope } from './scope.js';

/** The execution context of one command. */
export interface CommandFrame {
  scope: Scope;
  /** The shell's scope, without the variables assigned for this command only. */
  shellScope?: Scope;
  /** Undefined when nothing is piped or redirected in. */
  stdin: string | undefined;
  /** Output goes to a pipe or a substitution, not to the agent. */
  isCaptured: boolean;
  /** The command's source text. */
  matchedText: string;
}

type Paths = string | readonly string[] | undefined;

export interface ShellAnalyzer {
  readonly analysis: AnalysisContext;
  analyzeCommand(words: string[], frame: CommandFrame): string;
  analyzeScript(text: string, frame: CommandFrame): string;
  assignVariable(name: string, value: string, frame: CommandFrame, isExported: boolean): void;
}

/** One command under analysis: its parsed arguments and the methods that report its effects. */
export class Invocation extends ParsedArguments {
  /** The statically known output. */
  stdout: string;

  constructor(
    readonly name: string,
    args: string[],
    syntax: Syntax,
    readonly shell: ShellAnalyzer,
    public frame: CommandFrame,
    /** For a subcommand, the parent command with the options that precede the subcommand. */
    readonly parent?: Invocation,
  ) {
    super(args, syntax);
    this.stdout = propagateTaint(frame.stdin);
  }

  get stdin(): string | undefined {
    return this.frame.stdin;
  }

  get analysis(): AnalysisContext {
    return this.shell.analysis;
  }

  /** Also reports the rule's default effects, unless `addEffects` has just described it. */
  addFinding(rule: Rule): void {
    // The input may be code, as in `psql < reset.sql`.
    if (rule === unresolved && this.stdin !== undefined) this.analysis.files.hasUnknownCode = true;
    const { analysis } = this;
    if (analysis.describedRule !== rule) {
      const effects = describersByRuleId.get(rule.id)?.(this) ?? [];
      const needsEffect =
        effects.length === 0 && isHighRiskClass(analysis.settings.getRuleClass(rule));
      this.addEffects(needsEffect ? describeLocalChange(this) : effects, rule);
    }
    analysis.addFinding(rule, this.frame.matchedText);
  }

  /** Reports `effects` as those of the next finding, and returns its `rule`. */
  addEffects(effects: Effect[], rule: Rule): Rule {
    for (const effect of effects) this.analysis.addEffect(effect, rule);
    return rule;
  }

  withArgs(args: string[]): Invocation {
    return new Invocation(this.name, args, this.syntax, this.shell, this.frame, this.parent);
  }

  readVariable(name: string): string {
    return readVariable({ ...this.frame, analysis: this.analysis }, name);
  }

  classifyPath(path: string): ClassifiedPath {
    return classifyPath(this.analysis, this.frame.scope, path);
  }

  checkAccess(action: FileAction, paths: Paths, change?: FileChange): void {
    for (const path of typeof paths === 'string' ? [paths] : (paths ?? [])) {
      if (path === '-' && (action === 'read' || action === 'write')) continue;
      const target = this.classifyPath(path);
      this.addFinding(recordAccess(this.analysis, target, action, change));
      if (action === 'delete' || action === 'wipe')
        for (const origin of findMoveOrigins(this.analysis, target.path))
          this.addFinding(recordAccess(this.analysis, this.classifyPath(origin), action));
    }
  }

  /** Returns the content of `path`, if any of it is known. */
  findContent(path: string): string | undefined {
    return findStreamedText(this.analysis, this.classifyPath(path).path);
  }

  /** Forks the scope, so that later analysis uses `directory` and `isRemote`. */
  enterProcess(directory: string | undefined, isRemote = false): void {
    const scope = this.frame.scope.forkScope();
    if (directory !== undefined) scope.cwd = this.classifyPath(directory).path;
    scope.isRemote ||= isRemote;
    this.frame = { ...this.frame, scope, shellScope: undefined };
  }

  /** Enters the directory that each of the options `names` gives, in order. */
  enterDirectories(names: string): void {
    for (const directory of this.getValues(names)) this.enterProcess(directory);
  }

  /** Analyzes each value of the options `names` as a script. */
  analyzeScriptOptions(names: string): void {
    for (const script of this.getValues(names)) this.analyzeScript(script);
  }

  /** Analyzes `words` as a child process of this command. */
  analyzeCommand(words: string[], stdin = this.stdin): void {
    if (words.length === 0) return;
    const { scope, isCaptured, matchedText } = this.frame;
    const frame = { scope: scope.forkScope(), stdin, isCaptured, matchedText };
    this.stdout = this.shell.analyzeCommand(words, frame);
  }

  /** Analyzes `text` as the script of a new shell. */
  analyzeScript(text: string, positional?: string[]): void {
    const scope = this.frame.scope.createChildScope();
    scope.positional = positional;
    const stdin = text === this.stdin ? undefined : this.stdin;
    const frame = { ...this.frame, scope, shellScope: undefined, stdin };
    this.stdout = this.shell.analyzeScript(text, frame);
  }
}
