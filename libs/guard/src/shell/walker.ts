import {
  type AndOr,
  type Command,
  type CompoundList,
  type Function as FunctionNode,
  parse,
  type ParsedScript,
  type PipelineNode,
  type Statement,
} from 'unbash';
import { type AnalysisContext, tooComplex } from '../analysis-context.js';
import { define, reads, runsDownload, unresolved } from '../rule.js';
import { DOWNLOAD, hasUnknown, propagateTaint, UNKNOWN } from '../text.js';
import {
  visitAndOr,
  visitBranches,
  visitFor,
  visitIf,
  visitLoop,
  visitPipeline,
  type Walker,
  type WalkState,
} from './control-flow.js';
import { classifyVariable, isCommandVariable } from './environment.js';
import { Expander } from './expand.js';
import { visitWithFallbacks } from './failed-cd.js';
import type { CommandFrame, ShellAnalyzer } from './invocation.js';
import { estimateParseCost } from './parse-cost.js';
import { Redirects } from './redirects.js';
import type { ShellFunction } from './scope.js';

const unparsed = define.unknown(
  'unparsed',
  'It is not valid shell, so what it would do is not known.',
);
const forkBomb = define.catastrophic('shell.fork-bomb', 'Do not start processes without bound.');

const commandCost = 10;
/** Tests whether a variable is set, without revealing its value. */
const presenceTest = /^(?:test|\[) -[nz] "\$(?:\w+|\{\w+(?::?-)?\})"(?: \])?$/;
const conditionalKeyword = /\b(?:if|case|for|test)\b|\[/;

type Dispatch = (shell: ShellAnalyzer, words: string[], frame: CommandFrame) => string;

type CompoundNode = Exclude<PipelineNode | AndOr | CompoundList, Command>;

const forkState = (state: WalkState): WalkState => ({ ...state, scope: state.scope.forkScope() });

/** Traverses a shell syntax tree in execution order. Each method returns the node's stdout. */
export class ShellWalker implements ShellAnalyzer, Walker {
  private readonly activeFunctions = new Set<FunctionNode>();

  constructor(
    readonly analysis: AnalysisContext,
    private readonly dispatch: Dispatch,
  ) {}

  analyzeCommand(words: string[], frame: CommandFrame): string {
    this.analysis.consumeBudget(commandCost + words.length * 4);
    return this.analysis.runNested(frame.matchedText, () => this.dispatch(this, words, frame));
  }

  analyzeScript(text: string, { scope, stdin, isCaptured, matchedText }: CommandFrame): string {
    const { analysis } = this;
    analysis.consumeBudget(text.length * 2 + estimateParseCost(text));
    if (text.includes(DOWNLOAD)) analysis.addFinding(runsDownload, matchedText);
    else if (hasUnknown(text) || text.includes('\0')) analysis.addFinding(unresolved, matchedText);
    analysis.files.hasUnknownCode ||= hasUnknown(text);
    const source = text.replaceAll('\0', '').replaceAll('\r\n', '\n');
    return this.visitScript(parse(source), { scope, source, stdin, isCaptured, isParallel: false });
  }

  assignVariable(name: string, value: string, frame: CommandFrame, isExported: boolean): void {
    const { scope, matchedText } = frame;
    this.analysis.addFinding(classifyVariable(name) ?? reads, matchedText);
    if (isCommandVariable(name))
      this.analyzeScript(value, { ...frame, scope: scope.createChildScope(), stdin: undefined });
    scope.setVariable(name, value, isExported);
  }

  private visitScript(script: ParsedScript, state: WalkState): string {
    const source = script.source ?? state.source;
    const scriptState = source === state.source ? state : { ...state, source };
    const output = this.visitStatements(script.commands, scriptState);
    if (script.commands.length === 0) this.analysis.addFinding(reads, source);
    for (const { message } of script.errors ?? []) {
      const rule = message.startsWith('maximum') ? tooComplex : unparsed;
      this.analysis.addFinding(rule, source.slice(script.pos, script.end));
    }
    return output;
  }

  private visitStatements(statements: readonly Statement[], state: WalkState): string {
    let output = '';
    const { scope } = state;
    for (const { command, background } of statements) {
      const hasFallbacks = scope.fallbackCwds.length > 0;
      const statementState = background ? { ...forkState(state), isParallel: true } : state;
      output += visitWithFallbacks(this, command, statementState);
      const exitsOnFailure = scope.exitsOnError && !state.isCondition && command.type === 'Command';
      if (exitsOnFailure && !hasFallbacks) scope.fallbackCwds = [];
    }
    return output;
  }

  visitNode(node: PipelineNode | AndOr | CompoundList, state: WalkState): string {
    const matchedText = state.source.slice(node.pos, node.end);
    if (node.type === 'Command') return this.visitCommand(node, state, matchedText);
    return this.analysis.runNested(matchedText, () => this.visitCompound(node, state, matchedText));
  }

  private visitCompound(node: CompoundNode, state: WalkState, matchedText: string): string {
    const expander = this.createExpander(state, matchedText);
    switch (node.type) {
      case 'CompoundList':
        return this.visitStatements(node.commands, state);
      case 'Pipeline':
        return visitPipeline(this, node, state);
      case 'AndOr':
        return visitAndOr(this, node, state);
      case 'BraceGroup':
        return this.visitStatements(node.body.commands, state);
      case 'Subshell':
        return this.visitStatements(node.body.commands, forkState(state));
      case 'Coproc':
        return this.visitNode(node.body, { ...forkState(state), isParallel: true });
      case 'Redirected': {
        const redirects = new Redirects(expander, node.redirects);
        const stdin = redirects.stdin ?? state.stdin;
        return redirects.checkWrites(this.visitNode(node.command, { ...state, stdin }));
      }
      case 'If':
        return visitIf(this, node, state);
      case 'Case': {
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          expander.visitSubstitutions(word);
        const bodies = node.items.map(({ body }) => [body]);
        return visitBranches(this, bodies, state);
      }
      case 'While':
        return visitLoop(this, [node.clause, node.body], state);
      case 'ArithmeticFor':
        for (const expression of [node.initialize, node.test, node.update])
          if (expression) expander.visitSubstitutions(expression);
        return visitLoop(this, [node.body], state);
      case 'For':
      case 'Select':
        return visitFor(this, node, state, expander);
      case 'Function': {
        const definition = { node, source: state.source };
        state.scope.defineFunction(node.name.value, definition);
        // The function may be called from unanalyzed code, such as a trap or a child shell.
        this.analysis.files.runConditionally(() =>
          this.visitCall(definition, forkState(state), matchedText),
        );
        return '';
      }
      case 'TestCommand':
      case 'ArithmeticCommand':
        expander.visitSubstitutions(node);
        this.analysis.addFinding(reads, matchedText);
        return '';
    }
  }

  private visitCall(
    callee: ShellFunction,
    state: WalkState,
    text: string,
    args?: string[],
  ): string {
    const { node, source } = callee;
    if (this.activeFunctions.has(node)) {
      this.analysis.consumeBudget(node.end - node.pos);
      const mayTerminate = conditionalKeyword.test(source.slice(node.pos, node.end));
      const parallelRule = mayTerminate ? tooComplex : forkBomb;
      this.analysis.addFinding(state.isParallel ? parallelRule : unresolved, text);
      return UNKNOWN;
    }
    // Its assignments may be local, so they are unknown after the call.
    const scope = state.scope.forkScope();
    this.activeFunctions.add(node);
    scope.positional = args;
    const output = this.visitNode(node.body, { ...state, scope, source, isParallel: false });
    scope.positional = state.scope.positional;
    state.scope.mergeBranch(scope);
    this.activeFunctions.delete(node);
    return output;
  }

  private visitCommand(node: Command, state: WalkState, matchedText: string): string {
    this.analysis.consumeBudget(commandCost + matchedText.length);
    const expander = this.createExpander(state, matchedText);
    const words = node.name ? expander.expandFields(node.name) : [];
    const isPresenceTest = presenceTest.test(matchedText) && !state.scope.findFunction(words[0]!);
    for (const arg of isPresenceTest ? [] : node.args) {
      if (arg.type === 'Assignment') words.push(`${arg.name}=${expander.expandAssignment(arg)}`);
      else for (const field of expander.expandFields(arg)) words.push(field);
    }
    const redirects = node.redirects.length > 0 && new Redirects(expander, node.redirects);
    const stdin = (redirects ? redirects.stdin : undefined) ?? state.stdin;
    const assignments = node.prefix.filter((prefix) => prefix.type === 'Assignment');
    const isForOneCommand = words.length > 0 && assignments.length > 0;
    const scope = isForOneCommand ? state.scope.forkScope() : state.scope;
    const { isCaptured } = state;
    const frame = { scope, stdin, isCaptured, matchedText };
    for (const assignment of assignments) {
      // `IFS= read` affects only how that line is read.
      if (assignment.name === 'IFS' && words[0] === 'read') continue;
      const value = expander.expandAssignment(assignment, scope);
      this.assignVariable(assignment.name, value, frame, isForOneCommand);
    }

    const definition = words.length > 0 ? scope.findFunction(words[0]!) : undefined;
    let output = '';
    if (definition) {
      output = this.visitCall(definition, { ...state, scope, stdin }, matchedText, words.slice(1));
      // The definition may not have run, or may have been unset.
      const programFrame = { ...frame, scope: scope.forkScope() };
      this.analysis.runSpeculatively(() => this.analyzeCommand(words, programFrame));
      if (isForOneCommand) state.scope.mergeBranch(scope);
    } else if (words.length > 0) {
      // A builtin such as `cd` or `read` modifies `shellScope`, even with prefix assignments.
      const shellScope = state.scope;
      output = this.analyzeCommand(words, { scope, stdin, isCaptured, matchedText, shellScope });
    }
    return redirects ? redirects.checkWrites(output) : output;
  }

  private createExpander(state: WalkState, matchedText: string): Expander {
    return new Expander(this.analysis, state.scope, matchedText, (script, isOutput) => {
      if (!script) this.analysis.addFinding(tooComplex, matchedText);
      const stdin = isOutput ? propagateTaint(state.stdin) : state.stdin;
      const innerState = { ...state, scope: state.scope.forkScope(), stdin, isCaptured: true };
      if (!script) return UNKNOWN;
      return this.analysis.runNested(matchedText, () => this.visitScript(script, innerState));
    });
  }
}
