import type { Case } from '../program.js';
import type { Rule } from '../rule.js';
import type { Invocation } from './invocation.js';

type WordPattern = (ReadonlySet<string> | '*' | '**')[];

const patterns = new Map<string, WordPattern>();

const parseWords = (words: string): WordPattern =>
  words.split(' ').map((word) => (word === '*' || word === '**' ? word : new Set(word.split('|'))));

export function findMatchingRule(cases: readonly Case[], cmd: Invocation): Rule | undefined {
  const match = cases.find((candidate) => matchesCase(candidate, cmd, cmd.operands));
  if (match || cmd.ambiguousIndexes.size === 0) return match?.rule;
  // The value of an unlisted option may precede the subcommand, as in `cargo --color never publish`.
  const operands = cmd.operands.filter((_, index) => !cmd.ambiguousIndexes.has(index));
  return cases.find(
    (candidate) => candidate.rule.class === 'dangerous' && matchesCase(candidate, cmd, operands),
  )?.rule;
}

function matchesCase(candidate: Case, cmd: Invocation, leadingWords: readonly string[]): boolean {
  const { words, flags, arg, operand, operandCount, unless, when } = candidate;
  return (
    (!words || matchesOperands(leadingWords, words)) &&
    (!flags || cmd.hasOption(flags)) &&
    (!arg || cmd.args.some((word) => arg.test(word))) &&
    (!operand || cmd.operands.some((word) => operand.test(word))) &&
    (operandCount === undefined || cmd.operands.length === operandCount) &&
    !(unless && cmd.isEnabled(unless)) &&
    (!when || when(cmd))
  );
}

function matchesOperands(operands: readonly string[], words: string): boolean {
  let index = 0;
  let canSkip = false;
  for (const expected of patterns.getOrInsertComputed(words, parseWords)) {
    if (expected === '**') {
      canSkip = true;
      continue;
    }
    const matchesOperand = (): boolean => expected === '*' || expected.has(operands[index]!);
    while (canSkip && index < operands.length && !matchesOperand()) index += 1;
    if (index >= operands.length || !matchesOperand()) return false;
    index += 1;
  }
  return true;
}
