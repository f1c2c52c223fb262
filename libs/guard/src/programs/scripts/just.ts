import { posix } from 'node:path';
import { inspectCode } from '../../languages/code.js';
import type { Invocation } from '../../program.js';
import { runsCode, runsDownload } from '../../rule.js';
import { DOWNLOAD, hasUnknown, splitWords, UNKNOWN } from '../../text.js';
import { listSearchDirectories } from './manifests.js';
import { analyzeTask, forkInDirectory, isKnown, listTexts } from './run.js';
import { loadContents, runUnlessActive } from './run.js';
import { getLanguage } from './script-file.js';

interface Recipe {
  parameters: string[];
  dependencies: string;
  lines: string[];
}

const recipeHeader = /^@?([\w-]+)((?:\s(?:"[^"]*"|'[^']*'|[^:"'])*)?):(?!=)(.*)/;
const expressionToken = /"[^"]*"|'[^']*'|`[^`]*`|[\w-]+(?:\(\))?|\//g;

/** Parses one version of a justfile, and analyzes its recipes. */
class Justfile {
  private readonly recipes = new Map<string, Recipe[]>();
  private readonly variables = new Map<string, string>();
  private readonly orphan: Recipe = { parameters: [], dependencies: '', lines: [] };

  constructor(private readonly cmd: Invocation) {}

  parseText(text: string, directory: string): void {
    if (text.includes(DOWNLOAD)) this.cmd.addFinding(runsDownload);
    this.cmd.analysis.consumeBudget(text.length);
    let recipe = this.orphan;
    for (const line of text.replace(/\\\r?\n/g, ' ').split(/\r?\n/)) {
      const [, name, parameters = '', dependencies = ''] = recipeHeader.exec(line) ?? [];
      const [, keyword, variable, value = ''] = /^(?:(\w+) +)?([\w-]+) *:=(.*)/.exec(line) ?? [];
      const importPath = /^import\?? +['"]([^'"]+)/.exec(line)?.[1];
      if (/^\s|^$|^[#[]/.test(line)) recipe.lines.push(/^\s/.test(line) ? line.trim() : '');
      else if (importPath) this.parseImport(posix.resolve(directory, importPath));
      else if (variable && keyword !== 'alias') this.variables.set(variable, this.evaluate(value));
      else if (variable)
        this.addRecipe(variable, { ...this.orphan, dependencies: value, lines: [] });
      else if (name) {
        recipe = { parameters: splitWords(parameters), dependencies, lines: [] };
        this.addRecipe(name, recipe);
      } else if (recipe === this.orphan) recipe.lines.push(line);
    }
  }

  /** `words` are recipe names, each followed by its arguments. */
  analyzeWords(words: string[]): void {
    const pending = words.filter((word) => {
      const [, name, value = ''] = /^([\w-]+)=([^]*)/.exec(word) ?? [];
      if (name) this.variables.set(name, value);
      return !name;
    });
    if (pending.some(hasUnknown)) pending.push(...this.recipes.keys());
    if (pending.length === 0) pending.push(this.recipes.keys().next().value ?? '');
    for (let index = 0; index < pending.length;) {
      const name = pending[index++]!;
      const parameters = this.recipes.get(name)?.[0]?.parameters ?? [];
      const count = /^[*+]/.test(parameters.at(-1) ?? '') ? pending.length : parameters.length;
      this.analyzeRecipe(name, pending.slice(index, (index += count)));
    }
    this.analyzeBody(this.orphan, this.variables);
  }

  private addRecipe(name: string, recipe: Recipe): void {
    this.recipes.getOrInsert(name, []).push(recipe);
  }

  private parseImport(path: string): void {
    const contents = loadContents(this.cmd, path);
    if (!isKnown(contents)) this.cmd.addFinding(runsCode);
    runUnlessActive(this.cmd, path, () => {
      for (const text of listTexts(contents)) this.parseText(text, posix.dirname(path));
    });
  }

  private evaluate(expression: string, variables = this.variables): string {
    const values = (expression.match(expressionToken) ?? []).map((token) => {
      if (/^["']/.test(token)) return token.slice(1, -1);
      if (token === 'justfile_directory()') return this.cmd.frame.scope.cwd;
      if (!token.startsWith('`')) return token === '/' ? token : (variables.get(token) ?? UNKNOWN);
      this.cmd.analyzeScript(token.slice(1, -1));
      return this.cmd.stdout.trim();
    });
    this.cmd.analysis.consumeBudget(values.reduce((sum, { length }) => sum + length, 0));
    return values.join('');
  }

  private analyzeRecipe(name: string, args: string[]): void {
    const { cmd } = this;
    if (!this.recipes.has(name)) cmd.addFinding(runsCode);
    const analyzeDefinition = (recipe: Recipe): void => {
      cmd.analysis.consumeBudget(this.variables.size + recipe.dependencies.length + 10);
      const variables = new Map(this.variables);
      for (const [index, parameter] of recipe.parameters.entries()) {
        const [variable = '', fallback = ''] = parameter.replace(/^[*+$]+/, '').split('=');
        const values = args.slice(index, /^[*+]/.test(parameter) ? undefined : index + 1);
        variables.set(variable, values.join(' ') || this.evaluate(fallback));
      }
      for (const [call] of recipe.dependencies.split('#')[0]!.matchAll(/\([^()]*\)|[\w-]+/g)) {
        const [dependency = '', ...tokens] = call.match(expressionToken) ?? [];
        this.analyzeRecipe(
          dependency,
          tokens.map((token) => this.evaluate(token, variables)),
        );
      }
      this.analyzeBody(recipe, variables);
    };
    runUnlessActive(cmd, ['just', cmd.frame.scope.cwd, name].join('\0'), () =>
      cmd.analysis.runNested(name, () => this.recipes.get(name)?.forEach(analyzeDefinition)),
    );
  }

  private analyzeBody(recipe: Recipe, variables: Map<string, string>): void {
    const lines = recipe.lines
      .filter(Boolean)
      .map((line) =>
        line.replace(/\{\{([^{}]*)\}\}/g, (_, text: string) => this.evaluate(text, variables)),
      );
    const text = lines.join('\n');
    const language = getLanguage(text);
    if (language !== 'shell') inspectCode(this.cmd, text, language);
    else if (text.startsWith('#!')) this.cmd.analyzeScript(text);
    else for (const line of lines) this.cmd.analyzeScript(line.replace(/^[@-]+/, ''));
  }
}

/** Analyzes what `just` runs for `words`. Returns whether the class is known from the text alone. */
export function inspectJust(cmd: Invocation, paths: string[], words: string[]): boolean {
  const groups = listSearchDirectories(cmd).map((directory) =>
    ['justfile', 'Justfile', '.justfile'].map((name) => `${directory}/${name}`),
  );
  for (const candidates of paths.length > 0 ? [paths] : groups) {
    const results = candidates.flatMap((path) => {
      const contents = loadContents(cmd, path);
      const directory = posix.dirname(cmd.classifyPath(path).path);
      const fork = forkInDirectory(cmd, cmd.hasOption('-d --working-directory') ? '.' : directory);
      return listTexts(contents).map((text) => {
        const justfile = new Justfile(fork);
        const isResolved = analyzeTask(cmd, contents.isAuthored, () => {
          justfile.parseText(text, directory);
          justfile.analyzeWords(words);
        });
        return isResolved && isKnown(contents);
      });
    });
    if (results.length > 0) return results.every(Boolean);
  }
  return false;
}
