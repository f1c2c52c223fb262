import type { Invocation } from '../../program.js';
import { hasUnknown, splitWords } from '../../text.js';
import { findUnnested, MakeVariables } from './make-variables.js';

export interface MakeRule {
  targets: string[];
  prerequisites: string[];
  recipe: string[];
}

const modifiers = /^(?:(?:export|override|private)\s+)+/;

/** The rules and variables of a Makefile. Every branch of a conditional is read. */
export class Makefile {
  readonly rules: MakeRule[] = [];
  readonly variables: MakeVariables;
  /** Recipe lines that follow no rule, as in an edit of an unknown file. */
  readonly orphanLines: string[] = [];
  readonly exportedNames = new Set<string>();
  /** A variable has another value in another branch of a conditional, or for one target. */
  hasAlternatives = false;
  private conditionDepth = 0;

  constructor(
    cmd: Invocation,
    private readonly overrides: Map<string, string>,
    private readonly readInclude: (path: string, makefile: Makefile) => void,
    /** Of alternative values of a variable, the first is used and not the last. */
    private readonly prefersFirst: boolean,
  ) {
    this.variables = new MakeVariables(cmd, (text) => this.parseText(text));
    for (const [name, value] of overrides) this.variables.values.set(name, value);
  }

  parseText(text: string): void {
    const lines = Iterator.from(text.replace(/\\\r?\n\t?/g, ' ').split(/\r?\n/));
    let recipe = this.orphanLines;
    for (const line of lines) {
      const prefix = this.variables.values.get('.RECIPEPREFIX')?.[0] ?? '\t';
      if (line.startsWith(prefix) && (recipe !== this.orphanLines || this.conditionDepth === 0)) {
        recipe.push(line.slice(1));
        continue;
      }
      const statement = line.slice(0, findUnnested(line, '#')).trim();
      const definition = /^define\s+([^\s:?+=]+)/.exec(statement.replace(modifiers, ''));
      if (definition) this.assignVariable(definition[1]!, '=', readDefinition(lines));
      else if (/^ifn?(?:eq|def)\b|^else\b|^endif\b/.test(statement)) this.parseCondition(statement);
      else if (statement) recipe = this.parseStatement(statement) ?? this.orphanLines;
    }
  }

  private parseCondition(statement: string): void {
    if (statement.startsWith('if')) this.conditionDepth += 1;
    else if (statement.startsWith('endif')) this.conditionDepth -= 1;
    this.variables.expandText(statement);
  }

  /** Returns the recipe of the rule that `statement` starts, if it starts one. */
  private parseStatement(statement: string): string[] | undefined {
    const { variables } = this;
    const include = /^[-s]?include\s/.exec(statement)?.[0];
    const index = findUnnested(statement, ':=');
    if (include) {
      const paths = splitWords(variables.expandText(statement.slice(include.length)));
      for (const path of paths) this.readInclude(path, this);
    } else if (index === statement.length) variables.expandText(statement);
    else if (/^:{0,3}=/.test(statement.slice(index, index + 4))) this.parseAssignment(statement);
    else
      return this.parseRule(
        statement.slice(0, index),
        statement.slice(index + 1).replace(/^:/, ''),
      );
    return undefined;
  }

  private parseRule(head: string, tail: string): string[] | undefined {
    const end = findUnnested(tail, ';');
    if (findUnnested(tail, '=') < end) {
      this.conditionDepth += 1;
      this.parseAssignment(tail.trim());
      this.conditionDepth -= 1;
      return undefined;
    }
    const expandWords = (text: string): string[] => splitWords(this.variables.expandText(text));
    const recipe = end < tail.length ? [tail.slice(end + 1)] : [];
    // A static pattern rule has its target pattern before a second colon.
    const prerequisites = expandWords(tail.slice(0, end)).filter((word) => !/^\|$|:$/.test(word));
    this.rules.push({ targets: expandWords(head), prerequisites, recipe });
    return recipe;
  }

  private parseAssignment(statement: string): void {
    const index = findUnnested(statement, '=');
    const left = statement.slice(0, index);
    const operator = /(?::{1,3}|[?+!])?$/.exec(left)![0];
    const nameText = left.slice(0, left.length - operator.length).replace(modifiers, '');
    const name = this.variables.expandText(nameText).trim();
    if (statement.startsWith('export')) this.exportedNames.add(name);
    if (statement.startsWith('override')) this.overrides.delete(name);
    this.assignVariable(name, operator, statement.slice(index + 1).trim());
  }

  private assignVariable(name: string, operator: string, text: string): void {
    const { variables } = this;
    const previous = variables.values.get(name);
    const isImmediate = operator.startsWith(':') || operator === '!';
    const expanded = isImmediate ? variables.expandText(text) : text;
    const result = operator === '!' ? variables.runShell(expanded) : expanded;
    let value = isImmediate ? result.replaceAll('$', '$$$$') : result;
    if (operator === '+') value = `${previous ?? ''} ${value}`;
    else if (operator === '?') {
      const inherited = variables.expandText(`$(${name})`);
      value = previous ?? (hasUnknown(inherited) ? value : inherited);
    } else if (this.conditionDepth > 0 && previous !== undefined) {
      this.hasAlternatives = true;
      if (this.prefersFirst) return;
    }
    if (!this.overrides.has(name)) variables.values.set(name, value);
  }
}

/** Consumes `lines` up to `endef`. */
function readDefinition(lines: Iterator<string>): string {
  const body: string[] = [];
  for (let next = lines.next(); !next.done && next.value.trim() !== 'endef'; next = lines.next())
    body.push(next.value);
  return body.join('\n');
}
