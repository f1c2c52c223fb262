// The library's `matches` backtracks, its doubles are binary and it has no cost limit. So a checked
// expression is printed again with calls to the runtime environment's functions.
import type { ASTNode } from '@marcbachmann/cel-js';
import { compilePattern, isArithmeticOperator } from './environment.js';

/** Receivers that are namespaces, not values. */
const namespaces = ['cel', 'optional'];

export function listChildren({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value' || op === 'id') return [];
  return [args].flat(3).filter((child) => typeof child !== 'string');
}

const countNodes = (node: ASTNode): number =>
  listChildren(node).reduce((sum, child) => sum + countNodes(child), 1);

export const getSource = ({ input, start, end }: ASTNode): string => input.slice(start, end);

const printList = (nodes: ASTNode[]): string => nodes.map(instrumentExpression).join(', ');

const printCharged = (node: ASTNode, itemCost = 1): string =>
  `_charge(${instrumentExpression(node)}, ${itemCost}.0)`;

function printMatches([text, pattern]: ASTNode[]): string {
  if (pattern?.op !== 'value' || typeof pattern.args !== 'string')
    throw new Error('the pattern of matches() must be a string literal');
  compilePattern(pattern.args);
  return `_matches(${printList([text!, pattern])})`;
}

function printMethodCall(name: string, receiver: ASTNode, args: ASTNode[]): string {
  if (name === 'matches') return printMatches([receiver, ...args]);
  const isNamespace = receiver.op === 'id' && namespaces.includes(receiver.args);
  // A macro such as `exists` evaluates its arguments once for each item.
  const itemCost = args.reduce((sum, arg) => sum + countNodes(arg), 1);
  const target = isNamespace ? receiver.args : printCharged(receiver, itemCost);
  return `${target}.${name}(${printList(args)})`;
}

export function instrumentExpression(node: ASTNode): string {
  switch (node.op) {
    case 'value':
    case 'id':
      return getSource(node);
    case '.':
    case '.?':
      return `${instrumentExpression(node.args[0])}${node.op}${node.args[1]}`;
    case '[]':
    case '[?]':
      return `${instrumentExpression(node.args[0])}${node.op.slice(0, -1)}${instrumentExpression(node.args[1])}]`;
    case 'call':
      return node.args[0] === 'size'
        ? `size(${printCharged(node.args[1][0]!, 0)})`
        : `${node.args[0]}(${printList(node.args[1])})`;
    case 'rcall':
      return printMethodCall(...node.args);
    case 'list':
      return `[${printList(node.args)}]`;
    case 'map':
      return `{${node.args.map((pair) => pair.map(instrumentExpression).join(': ')).join(', ')}}`;
    case '?:': {
      const [condition, ifTrue, ifFalse] = node.args.map(instrumentExpression);
      return `(${condition} ? ${ifTrue} : ${ifFalse})`;
    }
    case '!_':
    case '-_':
      return `(${node.op[0]}${instrumentExpression(node.args)})`;
    case 'in':
      return `(${instrumentExpression(node.args[0])} in ${printCharged(node.args[1])})`;
    default: {
      const operands = node.args.map(instrumentExpression);
      const wrapped = isArithmeticOperator(node.op)
        ? operands.map((text) => `_operand(${text})`)
        : operands;
      return `(${wrapped.join(` ${node.op} `)})`;
    }
  }
}
