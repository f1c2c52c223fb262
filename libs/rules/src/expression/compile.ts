import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { createRuntimeEnvironment } from './environment.js';
import { getSource, instrumentExpression, listChildren } from './instrument.js';
import { compileShortcut, findPath } from './shortcut.js';

export interface Expression {
  /** Throws if a value is missing or of the wrong type, or if the call's budget is used up. */
  evaluate(variables: object): unknown;
  /** Each chain of field selections from a variable, such as `history.refunds.sum.amount`. */
  paths: string[][];
}

let runtimeEnvironment: Environment | undefined;

/** The library's `message` spans several lines, to underline the source. */
export const getErrorSummary = (error: unknown): string =>
  (error as { summary?: string }).summary ?? (error as Error).message;

function listPaths(node: ASTNode): string[][] {
  const path = findPath(node);
  return path ? [path] : listChildren(node).flatMap(listPaths);
}

/** Throws an error that names the cause if `source` is invalid in `checkEnvironment`. */
export function compileExpression(
  source: string,
  checkEnvironment: Environment,
  isCondition: boolean,
): Expression {
  const parsed = checkEnvironment.parse(source);
  const instrumented = instrumentExpression(parsed.ast);
  const paths = listPaths(parsed.ast).filter(([name]) => checkEnvironment.hasVariable(name!));
  const shortcut = compileShortcut(parsed.ast);
  const { error, type } = parsed.check();
  if (error)
    throw new Error(
      `${error.summary}${error.node ? `, at ${getSource(error.node as ASTNode)}` : ''}`,
    );
  if (isCondition && type !== 'bool' && type !== 'dyn')
    throw new Error(`expected a condition, but the expression has the type ${type}`);
  const interpret = (runtimeEnvironment ??= createRuntimeEnvironment()).parse(instrumented);
  const evaluate = (variables: object): unknown => shortcut?.(variables) ?? interpret(variables);
  return { evaluate, paths };
}

/** Throws unless `condition` gives a boolean. */
export function evaluateCondition(condition: Expression | undefined, variables: object): boolean {
  const value = condition ? condition.evaluate(variables) : true;
  if (typeof value !== 'boolean') throw new Error('the condition did not give true or false');
  return value;
}
