import type { GuardSettings } from '#kernel';
import { AnalysisContext } from './analysis-context.js';
import { CompiledSettings } from './compiled-settings.js';
import type { GuardResult } from './guard-result.js';
import { type CallLocation, resolvePathContext } from './paths/path-context.js';
import { dispatchCommand } from './programs/dispatch.js';
import type { CommandFrame } from './shell/invocation.js';
import { Scope } from './shell/scope.js';
import { ShellWalker } from './shell/walker.js';
import { ToolCall } from './tools/call.js';
import { inspectTool } from './tools/index.js';
import { CallReplayer } from './workspace/history.js';
import type { Answers } from './workspace/questions.js';

const defaultSettings: GuardSettings = {
  rules: [],
  protect: { read: [], write: [] },
  trusted_hosts: [],
  reclass: {},
};

/** Classifies a call without executing it or reading any file. */
export class Guard {
  private readonly settings: CompiledSettings;

  constructor(settings: GuardSettings = defaultSettings) {
    this.settings = new CompiledSettings(settings);
  }

  command(command: string, location: CallLocation = {}): GuardResult {
    const analysis = this.createAnalysis(location);
    const { shell, frame } = createShell(analysis, command);
    analysis.extendBudget(command);
    return analysis.buildResult(command, () => shell.analyzeScript(command, frame));
  }

  /** With `answers`, the result also depends on the files that its `questions` name. */
  call(
    tool: string,
    input: Record<string, unknown>,
    location: CallLocation = {},
    answers?: Answers,
  ): GuardResult {
    const analysis = this.createAnalysis(location, answers);
    if (answers) analysis.replayer = this.createReplayer(analysis, location, answers);
    return analysis.buildResult(tool, () => {
      analyzeCall(analysis, tool, input);
      const { hasSkippedLookup, hasUnknownCode } = analysis.files;
      // The unknown code may come from a file, as in `cat setup.sh | sh`.
      if (!answers || !hasSkippedLookup || !hasUnknownCode) return;
      analysis.restartWithStreams();
      analyzeCall(analysis, tool, input);
    });
  }

  private createAnalysis(location: CallLocation, answers?: Answers): AnalysisContext {
    return new AnalysisContext(resolvePathContext(location), this.settings, answers);
  }

  private createReplayer(
    parent: AnalysisContext,
    location: CallLocation,
    answers: Answers,
  ): CallReplayer {
    return new CallReplayer((tool, { input, cwd, workspace }, beforeSeq) => {
      const usesAnswers = beforeSeq !== undefined;
      const analysis = this.createAnalysis(
        { ...location, cwd, workspace },
        usesAnswers ? answers : undefined,
      );
      if (usesAnswers) {
        const { replayer, questions } = parent;
        Object.assign(analysis, { replayer, questions, beforeSeq }).restartWithStreams();
      }
      analysis.buildResult(tool, () => analyzeCall(analysis, tool, input));
      return analysis;
    });
  }
}

function createShell(
  analysis: AnalysisContext,
  matchedText: string,
): { shell: ShellWalker; frame: CommandFrame } {
  const shell = new ShellWalker(analysis, dispatchCommand);
  const scope = new Scope(analysis.pathContext);
  return { shell, frame: { scope, stdin: undefined, isCaptured: false, matchedText } };
}

function analyzeCall(
  analysis: AnalysisContext,
  tool: string,
  input: Record<string, unknown>,
): void {
  const { shell, frame } = createShell(analysis, tool);
  inspectTool(new ToolCall(tool, input, shell, frame));
}
