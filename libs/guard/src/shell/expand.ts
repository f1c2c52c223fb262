import {
  type Assignment,
  forEachChild,
  type ParameterExpansionPart,
  type ParsedScript,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import type { AnalysisContext } from '../analysis-context.js';
import { hasUnknown, LISTING, propagateTaint, UNKNOWN } from '../text.js';
import { readVariable } from './environment.js';
import type { Scope } from './scope.js';

// Sentinels for unquoted separators and braces during the expansion of a word.
const [SPLIT, OPEN, COMMA, CLOSE] = ['\u0005', '\u0006', '\u000e', '\u000f'];
const innermostBraces = new RegExp(`${OPEN}([^${OPEN}${CLOSE}]*)${CLOSE}`);
const braceSentinels: Record<string, string> = { '{': OPEN, ',': COMMA, '}': CLOSE };

type Quoting = 'bare' | 'quoted' | 'in braces';

/** Expands shell words into program arguments, as far as they are statically known. */
export class Expander {
  constructor(
    readonly analysis: AnalysisContext,
    readonly scope: Scope,
    readonly matchedText: string,
    /** Analyzes a command or process substitution and returns its stdout. */
    private readonly substitute: (script: ParsedScript | undefined, isOutput: boolean) => string,
  ) {}

  expandFields(word: Word): string[] {
    if (!word.parts) return [this.expandWord(word)];
    const text = this.expandTilde(word, this.expandParts(word.parts, 'bare'));
    const alternatives = text.includes(OPEN) ? this.expandBraces(text) : [text];
    const fields = alternatives.flatMap((alternative) => alternative.split(SPLIT));
    const isQuoted = word.parts.some(({ type }) => type.endsWith('Quoted'));
    return isQuoted && fields.length === 1 ? fields : fields.filter((field) => field !== '');
  }

  /** Expands `word` without field splitting, as in the value of an assignment. */
  expandWord(word: Word): string {
    if (!word.parts) return this.expandTilde(word, word.value);
    return this.expandTilde(word, this.expandParts(word.parts, 'quoted').replaceAll(SPLIT, ' '));
  }

  /** `scope` includes the assignments that precede this one in the same command. */
  expandAssignment({ name, value, append, index }: Assignment, scope = this.scope): string {
    if (index) this.visitSubstitutions(index);
    if (value.type === 'ArrayValue')
      return propagateTaint(value.elements.map((word) => this.expandWord(word)).join());
    const text = this.expandWord(value);
    return index ? propagateTaint(text) : append ? scope.getVariable(name) + text : text;
  }

  expandParts(parts: readonly WordPart[], quoting: Quoting): string {
    let text = '';
    for (const part of parts) text += this.expandPart(part, quoting, parts.length === 1);
    this.analysis.consumeBudget(text.length);
    return text;
  }

  /** Analyzes the substitutions in `node` and discards their output. */
  visitSubstitutions = (node: SyntaxNode): void => {
    if (node.type === 'Script') this.substitute(node, false);
    else
      this.analysis.runNested(this.matchedText, () => forEachChild(node, this.visitSubstitutions));
  };

  private expandPart(part: WordPart, quoting: Quoting, isOnlyPart: boolean): string {
    const splitFields = (value: string): string =>
      quoting === 'quoted' ? value : value.replace(/\s+/g, SPLIT);
    switch (part.type) {
      case 'Literal':
        return quoting === 'in braces' ? markBraces(part.value) : part.value;
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value;
      case 'DoubleQuoted':
      case 'LocaleString':
        return part.text === '"$@"' && this.scope.positional
          ? this.scope.positional.join(SPLIT)
          : this.expandParts(part.parts, 'quoted');
      case 'SimpleExpansion':
        return splitFields(readVariable(this, part.text.slice(1)));
      case 'ParameterExpansion':
        return splitFields(this.expandParameter(part));
      case 'CommandExpansion': {
        const output = this.substitute(part.script, false).trimEnd();
        // A listing may be empty, which would change the meaning of the adjacent text.
        if (!output.startsWith(LISTING)) return splitFields(output);
        return isOnlyPart ? splitFields(output.slice(1)) : UNKNOWN;
      }
      case 'ProcessSubstitution': {
        const { substitutions } = this.analysis.files;
        const output = this.substitute(part.script, part.operator === '>');
        const path = `/dev/fd/${substitutions.size + 100}`;
        substitutions.set(path, output);
        return path;
      }
      case 'BraceExpansion':
        if (part.parts) return OPEN + this.expandParts(part.parts, 'in braces') + CLOSE;
        return OPEN + markBraces(part.text.slice(1, -1)) + CLOSE;
      case 'ArithmeticExpansion':
        this.visitSubstitutions(part);
        return '0';
      case 'ExtendedGlob':
        this.visitSubstitutions(part);
        return '*';
      case 'Glob':
        if (part.parts) this.visitSubstitutions(part);
        return part.value;
    }
  }

  private expandParameter(part: ParameterExpansionPart): string {
    const { parameter, prefix, index, operation } = part;
    const hidesValue =
      operation?.type === 'Default' ? operation.operator.endsWith('+') : prefix === '#';
    const value = hidesValue ? UNKNOWN : readVariable(this, parameter);
    if (operation?.type === 'Default' && !prefix && !index) {
      const operand = this.analysis.runNested(this.matchedText, () =>
        this.expandWord(operation.operand),
      );
      if (operation.operator.endsWith('='))
        this.scope.setVariable(parameter, hasUnknown(value) || !value ? UNKNOWN : value);
      if (operation.operator.endsWith('+')) return propagateTaint(operand);
      return value === '' && !operation.operator.endsWith('?') ? operand : value;
    }
    this.visitSubstitutions(part);
    if (prefix === '#') return '0';
    const isSuffixRemoval = operation?.type === 'Remove' && operation.operator.startsWith('%');
    if (isSuffixRemoval && operation.operand.value === '/') return value.replace(/\/$/, '');
    if (part.text === '${BASH_SOURCE[0]}') return value;
    return prefix || index || operation ? propagateTaint(value) : value;
  }

  private expandTilde(word: Word, text: string): string {
    const hasTilde = word.text === '~' || word.text.startsWith('~/');
    return hasTilde ? this.scope.getVariable('HOME') + text.slice(1) : text;
  }

  private expandBraces(text: string): string[] {
    const results: string[] = [];
    for (const pending = [text]; pending.length > 0;) {
      const next = pending.pop()!;
      const match = innermostBraces.exec(next);
      if (!match) {
        results.push(next.replaceAll(COMMA, ','));
        continue;
      }
      // Only the two endpoints of a range are analyzed.
      const body = match[1]!;
      const choices = body.includes(COMMA) ? body.split(COMMA) : getRangeEndpoints(body);
      this.analysis.consumeBudget((next.length + 20) * choices.length);
      const before = next.slice(0, match.index);
      const after = next.slice(match.index + match[0].length);
      for (const choice of choices.reverse()) pending.push(before + choice + after);
    }
    return results;
  }
}

const markBraces = (text: string): string =>
  text.replace(/[{,}]/g, (character) => braceSentinels[character]!);

const getRangeEndpoints = (text: string): string[] =>
  /^(-?\w+)\.\.(-?\w+)/.exec(text)?.slice(1) ?? [`{${text}}`];
