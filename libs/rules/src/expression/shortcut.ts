// The library's interpreter takes microseconds for one comparison. So the commonest expressions also
// get closures, which leave any unusual value to the library. A property test compares the two.
import type { ASTNode } from '@marcbachmann/cel-js';
import { chargeForText } from './budget.js';
import { addDecimals } from './decimal.js';

type Scalar = string | number | boolean;

/** Returns undefined if the library must decide. */
export type Shortcut = (variables: object) => Scalar | undefined;

const orderings: Record<string, (left: number, right: number) => boolean> = {
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const textMethods = {
  startsWith: 'startsWith',
  endsWith: 'endsWith',
  contains: 'includes',
} as const;

/** Past 2^53, the library's integers are more exact than a double. */
function toScalar(value: unknown): Scalar | undefined {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value !== 'number' && typeof value !== 'bigint') return undefined;
  const number = Number(value);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

export function findPath(node: ASTNode, operators = ['.', '.?']): string[] | undefined {
  if (node.op === 'id') return [node.args];
  if ((node.op !== '.' && node.op !== '.?') || !operators.includes(node.op)) return undefined;
  return findPath(node.args[0], operators)?.concat(node.args[1]);
}

/** Shared between rules, so that a call's rules touch less memory. Loaded files bound it. */
const pathShortcuts = new Map<string, Shortcut>();

const compilePath =
  (path: string[]): Shortcut =>
  (variables) => {
    let value: unknown = variables;
    for (const key of path) {
      if (typeof value !== 'object' || value?.constructor !== Object) return undefined;
      value = (value as Record<string, unknown>)[key];
    }
    return toScalar(value);
  };

/** `combine` gets two values of the type `type`, or of any one type. */
function compilePair<Operand extends Scalar>(
  nodes: ASTNode[],
  type: 'string' | 'number' | undefined,
  combine: (left: Operand, right: Operand) => Scalar | undefined,
): Shortcut | undefined {
  const [getLeft, getRight] = nodes.map(compileShortcut);
  if (!getLeft || !getRight) return undefined;
  const literal = nodes[1]!.op === 'value' ? getRight({}) : undefined;
  return (variables) => {
    const left = getLeft(variables);
    const right = literal ?? getRight(variables);
    if (left === undefined || typeof left !== typeof right || (type && typeof left !== type))
      return undefined;
    return combine(left as Operand, right as Operand);
  };
}

/** `decisive` is the value of the left operand that makes the right one irrelevant. */
function compileLogical(nodes: ASTNode[], decisive: boolean): Shortcut | undefined {
  const [getLeft, getRight] = nodes.map(compileShortcut);
  if (!getLeft || !getRight) return undefined;
  return (variables) => {
    const left = getLeft(variables);
    const result = left === !decisive ? getRight(variables) : left;
    return typeof result === 'boolean' ? result : undefined;
  };
}

function compileMembership(item: ASTNode, list: ASTNode): Shortcut | undefined {
  const getItem = compileShortcut(item);
  if (!getItem || list.op !== 'list') return undefined;
  const texts = list.args.map((node) => node.op === 'value' && node.args);
  if (!texts.every((text) => typeof text === 'string')) return undefined;
  const members = new Set(texts);
  return (variables) => {
    const value = getItem(variables);
    return typeof value === 'string' ? members.has(value) : undefined;
  };
}

/** Undefined if `node` has a part without a shortcut. */
export function compileShortcut(node: ASTNode): Shortcut | undefined {
  const path = findPath(node, ['.']);
  if (path) return pathShortcuts.getOrInsertComputed(path.join('.'), () => compilePath(path));
  switch (node.op) {
    case 'value': {
      const value = toScalar(node.args);
      return () => value;
    }
    case '&&':
    case '||':
      return compileLogical(node.args, node.op === '||');
    case '!_': {
      const getOperand = compileShortcut(node.args);
      return (
        getOperand &&
        ((variables) => {
          const operand = getOperand(variables);
          return typeof operand === 'boolean' ? !operand : undefined;
        })
      );
    }
    case '==':
    case '!=': {
      const isEquality = node.op === '==';
      return compilePair(node.args, undefined, (left, right) => (left === right) === isEquality);
    }
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compilePair(node.args, 'number', orderings[node.op]!);
    case '+':
      return compilePair<number>(node.args, 'number', (left, right) =>
        toScalar(addDecimals(left, right)),
      );
    case 'in':
      return compileMembership(...node.args);
    case 'rcall': {
      const [name, receiver, args] = node.args;
      if (!Object.hasOwn(textMethods, name)) return undefined;
      const method = textMethods[name as keyof typeof textMethods];
      return compilePair<string>([receiver, ...args], 'string', (text, part) => {
        chargeForText(text);
        return text[method](part);
      });
    }
    default:
      return undefined;
  }
}
