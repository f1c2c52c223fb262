import type { FileAction } from '../paths/access.js';
import type { FileChange } from '../paths/hook-settings.js';
import { define, type Rule } from '../rule.js';
import { type CommandFrame, Invocation, type ShellAnalyzer } from '../shell/invocation.js';

const malformed = define.unknown(
  'tool.arguments',
  'An argument is missing, or is of the wrong type.',
);

export type ToolInput = Record<string, unknown>;

export type ToolHandler = (call: ToolCall) => void;

export const isToolInput = (value: unknown): value is ToolInput =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isStringArray = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

/** A tool's arguments. Clients name them differently, so each getter takes all the aliases. */
export class ToolCall {
  /** Whether `input` lacks the parameters that the tool's handler expects. */
  isMalformed = false;

  constructor(
    readonly tool: string,
    readonly input: ToolInput,
    readonly shell: ShellAnalyzer,
    readonly frame: CommandFrame,
  ) {}

  /** Returns an invocation whose findings refer to `matchedText`, such as a path. */
  createInvocation(matchedText = this.tool): Invocation {
    const { scope, stdin, isCaptured } = this.frame;
    this.shell.analysis.extendBudget(matchedText);
    const frame = { scope, stdin, isCaptured, matchedText };
    return new Invocation(this.tool, [], {}, this.shell, frame);
  }

  addFinding(rule: Rule, matchedText?: string): void {
    this.createInvocation(matchedText).addFinding(rule);
  }

  checkPaths(action: FileAction, paths: string[], change?: FileChange): void {
    for (const path of paths) {
      if (path === '') this.reportMalformed();
      // For a tool, `-` is an ordinary file name, not stdin.
      this.createInvocation(path).checkAccess(action, path === '-' ? './-' : path, change);
    }
  }

  reportMalformed(): void {
    this.isMalformed = true;
    this.addFinding(malformed);
  }

  /** Returns the strings under all `names`, so that a harmless alias cannot mask another. */
  getOptional(names: string[], input = this.input): string[] {
    let texts: string[] = [];
    for (const name of names) {
      const value = input[name];
      if (typeof value === 'string') texts.push(value);
      else if (isStringArray(value)) texts = texts.concat(value);
      else if (value != null) this.reportMalformed();
    }
    return texts;
  }

  getRequired(names: string[], input = this.input): string[] {
    const texts = this.getOptional(names, input);
    if (texts.length === 0) this.reportMalformed();
    return texts;
  }

  /** Like `getRequired`, but reports an array as malformed. */
  getSingle(names: string[], input = this.input): string[] {
    if (names.some((name) => Array.isArray(input[name]))) this.reportMalformed();
    return this.getRequired(names, input);
  }
}
