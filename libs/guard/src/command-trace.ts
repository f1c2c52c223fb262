import type { Effect } from './effect.js';
import type { Rule } from './rule.js';
import { replaceUnknown, toWordSet } from './text.js';

/** One simple command with its input and its own effects. The text may contain sentinels. */
export interface TracedCommand {
  words: string[];
  stdin: string | undefined;
  effects: Effect[];
  /** The secret variables that were expanded since the previous command. */
  secretVariables: string[];
}

/** The rules and effects of one part of a call, including repeated and muted ones. */
export interface TracedPart {
  rules: Rule[];
  effects: Effect[];
}

const nameLengthMax = 40;

/** Wrappers that leave a command the same command. */
const transparentWrappers = toWordSet('env command builtin exec time timeout nice nohup stdbuf');

const readRuleIds = toWordSet('read query path.look-outside path.read-outside');

/** Whether the traced part ran a command, and only read. */
export const isPlainRead = ({ rules }: TracedPart): boolean =>
  rules.length > 0 && rules.every(({ id }) => readRuleIds.has(id));

/** Tracks the command, the programs and the part under analysis, to attribute each effect to them. */
export class CommandTrace {
  readonly commands: TracedCommand[] = [];
  /** The effects of the tool itself and of redirections. */
  readonly otherEffects: Effect[] = [];
  /** The simple commands that no script or other program runs. */
  readonly directCommands: string[][] = [];
  /** Outermost first, such as `sh git push`. Empty for a redirect or a tool that is no shell. */
  programs = '';
  /** Set during `tracePart`. */
  part: TracedPart | undefined;
  private current: TracedCommand | undefined;
  private secretVariables: string[] = [];

  traceCommand(words: string[], stdin: string | undefined, analyze: () => string): string {
    const { current: parent, secretVariables } = this;
    this.current = { words, stdin, effects: [], secretVariables };
    this.secretVariables = [];
    this.commands.push(this.current);
    const stdout = this.traceProgram(words, analyze);
    this.current = parent;
    return stdout;
  }

  /** Runs `analyze` with the program or subcommand `words[0]` appended to `programs`. */
  traceProgram<Result>(words: string[], analyze: () => Result): Result {
    const { programs } = this;
    const [name = ''] = words;
    if (transparentWrappers.has(name)) return analyze();
    if (programs === '') this.directCommands.push(words);
    this.programs = `${programs} ${name.slice(0, nameLengthMax)}`.trimStart();
    const result = analyze();
    this.programs = programs;
    return result;
  }

  /** Returns what `analyze` adds to `part`, and adds it to the enclosing part too. */
  tracePart(analyze: () => void): TracedPart {
    const outer = this.part;
    const part: TracedPart = (this.part = { rules: [], effects: [] });
    analyze();
    for (const rule of part.rules) outer?.rules.push(rule);
    for (const effect of part.effects) outer?.effects.push(effect);
    this.part = outer;
    return part;
  }

  addEffect(effect: Effect): void {
    const resource = replaceUnknown(effect.resource);
    (this.current?.effects ?? this.otherEffects).push({ ...effect, resource });
  }

  addSecretVariable(name: string): void {
    this.secretVariables.push(name);
  }
}
