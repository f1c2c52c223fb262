import { posix } from 'node:path';
import type { Invocation } from '../../program.js';
import { runsCode } from '../../rule.js';
import { getBaseName, hasUnknown, propagateTaint, splitWords } from '../../text.js';

const defaults = { MAKE: 'make', CC: 'cc', CXX: 'c++', AR: 'ar', RM: 'rm -f', MAKEFLAGS: '' };

/** Returns the index of the first of `characters` outside brackets, from `start`, or the length. */
export function findUnnested(text: string, characters: string, start = 0): number {
  for (let index = start, depth = 0; index < text.length; index += 1) {
    const character = text[index]!;
    if (depth === 0 && characters.includes(character)) return index;
    if ('({'.includes(character)) depth += 1;
    else if (')}'.includes(character) && depth > 0) depth -= 1;
  }
  return text.length;
}

function splitArguments(text: string): string[] {
  const args: string[] = [];
  for (let start = 0; start <= text.length; start += args.at(-1)!.length + 1)
    args.push(text.slice(start, findUnnested(text, ',', start)));
  return args;
}

/** Returns the part of `word` that the `%` of `pattern` matches, if it matches. */
export function findStem(pattern: string, word: string): string | undefined {
  const [prefix = '', suffix] = pattern.split('%');
  if (suffix === undefined) return pattern === word ? '' : undefined;
  const isMatch = word.startsWith(prefix) && word.slice(prefix.length).endsWith(suffix);
  return isMatch ? word.slice(prefix.length, word.length - suffix.length) : undefined;
}

const mapWords = (text: string | undefined, convert: (word: string) => string): string =>
  splitWords(text ?? '')
    .map(convert)
    .join(' ');

const substituteWords = ([pattern = '', replacement = '', text]: string[]): string =>
  mapWords(text, (word) => {
    const stem = findStem(pattern.trim(), word);
    return stem === undefined ? word : replacement.trim().replace('%', () => stem);
  });

/** A function that selects among its arguments returns all the candidates. */
const textFunctions: Record<string, (args: string[]) => string> = {
  patsubst: substituteWords,
  subst: ([from = '', to = '', text = '']) => (from ? text.replaceAll(from, () => to) : text + to),
  addprefix: ([prefix = '', text]) => mapWords(text, (word) => prefix.trim() + word),
  addsuffix: ([suffix = '', text]) => mapWords(text, (word) => word + suffix.trim()),
  notdir: ([text]) => mapWords(text, getBaseName),
  dir: ([text]) => mapWords(text, (word) => `${posix.dirname(word)}/`),
  if: ([, ...branches]) => branches.join(' '),
  ...Object.fromEntries(
    splitWords('wildcard strip sort abspath realpath filter filter-out firstword lastword').map(
      (name) => [name, (args: string[]) => args.at(-1)!.trim()],
    ),
  ),
  ...Object.fromEntries(splitWords('info warning error').map((name) => [name, () => ''])),
};

/** A Makefile's variables. Expanding one analyzes the commands of `$(shell ...)`. */
export class MakeVariables {
  readonly values = new Map<string, string>(Object.entries(defaults));

  constructor(
    private readonly cmd: Invocation,
    /** Parses the argument of `$(eval ...)`. */
    private readonly evaluate: (text: string) => void,
  ) {
    this.values.set('CURDIR', cmd.frame.scope.cwd);
  }

  /** `locals` are the automatic variables and the parameters of a function. */
  expandText(text: string, locals: Record<string, string> = {}): string {
    const { analysis, frame } = this.cmd;
    let result = '';
    let index = 0;
    for (let start; (start = text.indexOf('$', index)) !== -1;) {
      const next = text[start + 1] ?? '';
      const isBracketed = next === '(' || next === '{';
      const end = isBracketed ? findUnnested(text, ')}', start + 2) : start + 1;
      const body = isBracketed ? text.slice(start + 2, end) : next;
      const expandBody = (): string => this.expandReference(body, locals);
      result += text.slice(index, start);
      result += next === '$' ? '$' : analysis.runNested(frame.matchedText, expandBody);
      index = end + 1;
    }
    analysis.consumeBudget(text.length + result.length);
    return result + text.slice(index);
  }

  runShell(script: string): string {
    const fork = this.cmd.withArgs([]);
    fork.frame = { ...fork.frame, isCaptured: true };
    fork.analyzeScript(script);
    return splitWords(fork.stdout).join(' ');
  }

  private expandReference(body: string, locals: Record<string, string>): string {
    const name = /^[a-z-]+(?=\s)/.exec(body)?.[0];
    if (name) return this.callFunction(name, body.slice(name.length + 1), locals);
    const [variable = '', rule] = this.expandText(body, locals).split(':');
    const value = this.expandVariable(variable, locals);
    const [from = '', to = ''] = rule?.split('=') ?? [];
    if (rule === undefined) return value;
    return substituteWords(from.includes('%') ? [from, to, value] : [`%${from}`, `%${to}`, value]);
  }

  private expandVariable(name: string, locals: Record<string, string>): string {
    if (Object.hasOwn(locals, name)) return locals[name]!;
    const value = this.values.get(name);
    if (value === undefined) return this.cmd.frame.scope.getVariable(name);
    // A recursive reference is unknown.
    return this.expandText(value, { ...locals, [name]: propagateTaint(undefined) });
  }

  private callFunction(name: string, text: string, locals: Record<string, string>): string {
    const expand = (arg: string): string => this.expandText(arg, locals);
    if (name === 'shell') return this.runShell(expand(text));
    if (name === 'eval') {
      this.evaluate(expand(text));
      return '';
    }
    const [first = '', ...rest] = splitArguments(text);
    if (name === 'foreach')
      return mapWords(expand(rest[0] ?? ''), (word) =>
        this.expandText(rest.slice(1).join(), { ...locals, [first.trim()]: word }),
      );
    const args = [first, ...rest].map(expand);
    if (name === 'call')
      return this.expandVariable(args[0]!.trim(), {
        ...locals,
        ...Object.fromEntries(args.entries()),
      });
    if (name === 'if' || args.some(hasUnknown)) this.cmd.addFinding(runsCode);
    return Object.hasOwn(textFunctions, name)
      ? textFunctions[name]!(args)
      : propagateTaint(args.join());
  }
}
