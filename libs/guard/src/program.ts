import type { FileAction } from './paths/access.js';
import type { Rule } from './rule.js';
import type { Invocation } from './shell/invocation.js';
import { splitWords } from './text.js';

export type { Invocation };

/** A rule and the conditions under which it applies. Lists are space-separated. */
export interface Case {
  rule: Rule;
  /** Leading operands, such as `stash drop|clear`. `*` matches one operand, `**` any number. */
  words?: string | undefined;
  /** At least one of these options is present. */
  flags?: string | undefined;
  /** At least one argument, or one operand, matches this pattern. */
  arg?: RegExp;
  operand?: RegExp;
  operandCount?: number;
  /** None of these options is enabled. */
  unless?: string;
  when?: Predicate;
}

export interface Syntax {
  /** The options that take a value. */
  valueFlags?: string;
  /** The subset of `valueFlags` that takes no value if another option follows. */
  optionalValueFlags?: string;
  /** The options that take none. If it is set, an option in neither list is `unknown` at best. */
  booleanFlags?: string;
  /** The first operand ends option parsing, as in a program that executes another. */
  stopsAtOperand?: boolean;
  /** `-force` is one option, not five. */
  hasWordOptions?: boolean;
  /** `--forc` is accepted for `--force`. */
  abbreviates?: boolean;
}

export interface Program extends Syntax {
  names: string;
  /** The first matching case gives the rule. */
  cases?: Case[];
  /** The rule if no case matches. Defaults to `unrecognised`. */
  fallback?: Rule;
  /** The action applied to each operand as a path. */
  operands?: FileAction;
  /** Options whose values are input files, and output files. */
  inputs?: string;
  outputs?: string;
  /** The operands are plain text, so an unknown value adds no finding. */
  takesText?: boolean;
  /** Matched against the first operand if neither `inspect` nor `cases` gives a rule. */
  subcommands?: Program[];
  /** With `--help`, the program and each of its subcommands only print help. */
  hasHelp?: boolean;
  /** Custom analysis that the other fields cannot express. May return the rule. */
  inspect?: Inspector;
}

export type Inspector = (cmd: Invocation) => Rule | void;

export type Predicate = (cmd: Invocation) => boolean;

/** Defines a program whose rule comes mainly from a table of `cases`. */
export function defineProgram(names: string, fields: Partial<Program>, cases: Case[]): Program {
  return { names, ...fields, cases };
}

const indexes = new WeakMap<Program[], Map<string, Program>>();

export const indexByName = (programs: Program[]): Map<string, Program> =>
  indexes.getOrInsertComputed(programs, buildIndex);

function buildIndex(programs: Program[]): Map<string, Program> {
  const index = new Map<string, Program>();
  for (const program of programs) {
    for (const name of splitWords(program.names)) {
      if (index.has(name)) throw new Error(`Duplicate guard program name: ${name}`);
      index.set(name, program);
    }
  }
  return index;
}
