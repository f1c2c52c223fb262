import type { AndOr, CompoundList, For, If, Pipeline, PipelineNode, Select } from 'unbash';
import type { AnalysisContext } from '../analysis-context.js';
import { UNKNOWN } from '../text.js';
import type { Expander } from './expand.js';
import { startsWithCd, visitWithFallbacks } from './failed-cd.js';
import type { Scope } from './scope.js';

/** Traversal state. Node positions are offsets in `source`. */
export interface WalkState {
  scope: Scope;
  source: string;
  stdin: string | undefined;
  /** Output goes to a pipe or a substitution, not to the agent. */
  isCaptured: boolean;
  /** The node runs concurrently: in the background or in a pipeline. */
  isParallel: boolean;
  /** The node's exit status is tested, so `set -e` does not apply inside it. */
  isCondition?: boolean;
}

export interface Walker {
  readonly analysis: AnalysisContext;
  /** Returns the node's stdout. */
  visitNode(node: PipelineNode | AndOr | CompoundList, state: WalkState): string;
}

/** Matches only in command position, and not in a subshell. */
const exitKeyword = /^(?!\()(?:[^]*[;{&\n][ \t]{0,64})?(?:exit|return|continue|break|die)\b/;

/** Only part of `output` may be printed. The text is kept, since any of it may be executed. */
const markPartialOutput = (output: string): string => output && `${output}\n${UNKNOWN}`;

export function visitPipeline(walker: Walker, { commands }: Pipeline, state: WalkState): string {
  if (commands.length === 1) return walker.visitNode(commands[0]!, state);
  const { source } = state;
  let { stdin } = state;
  for (const [index, command] of commands.entries()) {
    const isCaptured = state.isCaptured || index < commands.length - 1;
    const scope = state.scope.forkScope();
    stdin = walker.visitNode(command, { scope, source, stdin, isCaptured, isParallel: true });
  }
  return stdin ?? '';
}

export function visitAndOr(walker: Walker, node: AndOr, state: WalkState): string {
  const { commands, operators, end } = node;
  const { cwd } = state.scope;
  let output = walker.visitNode(commands[0]!, { ...state, isCondition: true });
  // After `cd build || true`, the working directory is unknown.
  const continuesOnFailure =
    operators[0] === '||' && !exitKeyword.test(state.source.slice(commands[1]!.pos, end));
  if (continuesOnFailure && state.scope.cwd !== cwd) state.scope.cwd = UNKNOWN;
  const isCertainCd =
    operators[0] === '&&' &&
    commands[0]!.type === 'Command' &&
    startsWithCd(node, state) &&
    state.scope.cwd !== UNKNOWN &&
    state.scope.fallbackCwds.length === 0;
  let branch = state.scope.forkScope();
  for (const [index, operator] of operators.entries()) {
    // In a sequence of `&&`, each command inherits the scope of the previous ones.
    if (operator === '||' || operators[index - 1] === '||') {
      state.scope.mergeBranch(branch);
      branch = state.scope.forkScope();
    }
    if (operator === '&&' && startsWithCd(commands[index]!, state)) branch.fallbackCwds = [];
    const isCondition = index < operators.length - 1 || state.isCondition;
    const visitNext = (): string =>
      visitWithFallbacks(walker, commands[index + 1]!, { ...state, scope: branch, isCondition });
    output +=
      index === 0 && isCertainCd ? visitNext() : walker.analysis.files.runConditionally(visitNext);
  }
  state.scope.mergeBranch(branch);
  const exitsOnFailure =
    operators.at(-1) === '||' && exitKeyword.test(state.source.slice(commands.at(-1)!.pos, end));
  if (exitsOnFailure && startsWithCd(node, state)) state.scope.fallbackCwds = [];
  // `$(cd DIRECTORY && pwd)` is the usual way to make a path absolute.
  const isAbsolutePath =
    isCertainCd &&
    operators.length === 1 &&
    /^pwd\b/.test(state.source.slice(commands[1]!.pos, end));
  return isAbsolutePath ? output : markPartialOutput(output);
}

export function visitIf(walker: Walker, node: If, state: WalkState): string {
  const { clause } = node;
  walker.visitNode(clause, { ...state, isCondition: true });
  const isCdTest = clause.commands.length === 1 && startsWithCd(clause, state);
  const elifs = node.elif.map((branch) => [branch.clause, branch.then]);
  const choices = [[node.then], ...elifs, node.else ? [node.else] : []];
  return visitBranches(walker, choices, state, isCdTest);
}

/** With `isCdTest`, the first of `choices` runs only after a successful `cd`. */
export function visitBranches(
  walker: Walker,
  choices: CompoundList[][],
  state: WalkState,
  isCdTest = false,
): string {
  let output = '';
  const scopes = choices.map((lists, index) => {
    const scope = state.scope.forkScope();
    if (isCdTest && index === 0) scope.fallbackCwds = [];
    for (const list of lists)
      output += walker.analysis.files.runConditionally(() =>
        walker.visitNode(list, { ...state, scope }),
      );
    return scope;
  });
  for (const scope of scopes) state.scope.mergeBranch(scope);
  return markPartialOutput(output);
}

/** Analyzes a second iteration only if the first changed the scope. */
export function visitLoop(walker: Walker, lists: CompoundList[], state: WalkState): string {
  const { changeCount } = state.scope;
  const output = visitBranches(walker, [lists], state);
  if (state.scope.changeCount === changeCount) return output;
  return output + visitBranches(walker, [lists], state);
}

export function visitFor(
  walker: Walker,
  { name, wordlist, body }: For | Select,
  state: WalkState,
  expander: Expander,
): string {
  const words = wordlist?.flatMap((word) => expander.expandFields(word)) ??
    state.scope.positional ?? [UNKNOWN];
  let output = '';
  for (const word of new Set(words.length > 0 ? words : [UNKNOWN])) {
    state.scope.setVariable(name.value, word);
    output += visitLoop(walker, [body], state);
  }
  return output;
}
