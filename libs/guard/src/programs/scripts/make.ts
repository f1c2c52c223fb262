import { posix } from 'node:path';
import type { Invocation } from '../../program.js';
import { runsCode, runsDownload } from '../../rule.js';
import { DOWNLOAD, hasUnknown, splitWords, UNKNOWN } from '../../text.js';
import type { FileContents } from '../../workspace/contents.js';
import { findStem } from './make-variables.js';
import { Makefile, type MakeRule } from './makefile.js';
import { analyzeSource, analyzeTask, isKnown, listTexts } from './run.js';
import { loadContents, runUnlessActive } from './run.js';

/** The recipe of a pattern rule is analyzed for this many of the files that it builds. */
const patternUseCountMax = 16;

/** Analyzes the recipes that a set of goals needs, each once. */
class MakeRun {
  private readonly visitedTargets = new Set<string>();
  private readonly useCounts = new Map<MakeRule, number>();
  private readonly rulesByTarget = new Map<string, MakeRule[]>();
  private readonly patternRules: MakeRule[];

  constructor(
    private readonly cmd: Invocation,
    private readonly makefile: Makefile,
  ) {
    for (const rule of makefile.rules)
      for (const target of rule.targets) this.rulesByTarget.getOrInsert(target, []).push(rule);
    this.patternRules = makefile.rules.filter(({ targets }) => targets.join().includes('%'));
  }

  analyzeGoals(goals: string[]): void {
    const { variables, orphanLines } = this.makefile;
    const targets = [...this.rulesByTarget.keys()];
    const defaultGoals = variables.values.has('.DEFAULT_GOAL')
      ? splitWords(variables.expandText('$(.DEFAULT_GOAL)'))
      : targets.filter((target) => !/^\.[^/]*$|%/.test(target)).slice(0, 1);
    const selected = goals.length > 0 ? goals : defaultGoals;
    if (!selected.every((goal) => this.rulesByTarget.has(goal))) this.cmd.addFinding(runsCode);
    for (const goal of selected.some(hasUnknown) ? targets : selected)
      this.analyzeTarget(goal, true);
    // make first rebuilds its own input file.
    this.analyzeTarget('Makefile', false);
    this.analyzeRecipe(orphanLines, {});
  }

  private analyzeTarget(target: string, usesPatterns: boolean): void {
    if (this.visitedTargets.has(target)) return;
    this.visitedTargets.add(target);
    const rules = this.rulesByTarget.get(target) ?? [];
    for (const rule of rules) this.analyzeRule(rule, target, undefined);
    if (!usesPatterns || rules.some(({ recipe }) => recipe.length > 0)) return;
    this.cmd.analysis.consumeBudget(this.patternRules.length);
    if (rules.length === 0) this.analyzeTarget('.DEFAULT', false);
    for (const rule of this.patternRules) {
      const stem = rule.targets.map((pattern) => findStem(pattern, target)).find(Boolean);
      if (stem === undefined) continue;
      const useCount = this.useCounts.get(rule) ?? 0;
      this.useCounts.set(rule, useCount + 1);
      if (useCount < patternUseCountMax) this.analyzeRule(rule, target, stem);
      else if (useCount === patternUseCountMax) this.analyzeRule(rule, UNKNOWN, UNKNOWN);
    }
  }

  private analyzeRule(rule: MakeRule, target: string, stem: string | undefined): void {
    const { analysis, frame } = this.cmd;
    const prerequisites = rule.prerequisites.map((word) =>
      word.replace('%', () => stem ?? UNKNOWN),
    );
    analysis.runNested(frame.matchedText, () => {
      for (const prerequisite of prerequisites) this.analyzeTarget(prerequisite, true);
    });
    const all = prerequisites.join(' ');
    const locals = { '@': target, '@D': posix.dirname(target), '*': stem ?? UNKNOWN };
    this.analyzeRecipe(rule.recipe, { ...locals, '<': prerequisites[0] ?? '', '^': all, '?': all });
  }

  private analyzeRecipe(recipe: string[], locals: Record<string, string>): void {
    const { variables, exportedNames } = this.makefile;
    const lines = recipe.flatMap((line) => variables.expandText(line, locals).split('\n'));
    if (lines.some(hasUnknown)) this.cmd.addFinding(runsCode);
    // An undefined variable before a command, such as `$(SUDO)`, is empty.
    const prefix = new RegExp(`^(?:[\\s@+-]|${UNKNOWN})+`);
    const commands = lines.map((line) => line.replace(prefix, ''));
    for (const script of this.rulesByTarget.has('.ONESHELL') ? [commands.join('\n')] : commands) {
      const fork = this.cmd.withArgs([]);
      fork.enterProcess(undefined);
      for (const name of exportedNames)
        if (script.includes(name))
          fork.frame.scope.setVariable(name, variables.expandText(`$(${name})`), true);
      fork.analyzeScript(script);
    }
  }
}

function parseContents(
  cmd: Invocation,
  contents: FileContents,
  texts: string[],
  makefile: Makefile,
): void {
  if (!isKnown(contents)) cmd.addFinding(runsCode);
  for (const text of texts) makefile.parseText(text);
  for (const fragment of contents.fragments) {
    // An edit may start in the middle of a recipe line.
    const isCommand = !/^\s*$|^[^\s:=]+\s*[:?+]?[:=]/.test(fragment.split('\n', 1)[0]!);
    makefile.parseText(isCommand ? `\t${fragment}` : fragment);
  }
  if (listTexts(contents).some((text) => text.includes(DOWNLOAD))) cmd.addFinding(runsDownload);
}

/** `text` is one version of the file. `goals` is undefined for a dry run. */
function analyzeMakefile(
  cmd: Invocation,
  contents: FileContents,
  text: string,
  goals: string[] | undefined,
): void {
  let { isAuthored } = contents;
  const readInclude = (path: string, makefile: Makefile): void => {
    // A compiler's dependency files hold no recipes.
    if (/\.(?:d|P[ol]o?)$/.test(path)) return;
    const included = loadContents(cmd, path);
    isAuthored ||= included.isAuthored;
    runUnlessActive(cmd, path, () => parseContents(cmd, included, included.texts, makefile));
  };
  for (const prefersFirst of [false, true]) {
    const assignments = cmd.operands.map((word) => /^([\w.]+):?=([^]*)/.exec(word));
    const overrides = new Map(
      assignments.flatMap((match) => (match ? [[match[1]!, match[2]!]] : [])),
    );
    const makefile = new Makefile(cmd, overrides, readInclude, prefersFirst);
    parseContents(cmd, contents, [text], makefile);
    if (goals) analyzeSource(cmd, isAuthored, () => new MakeRun(cmd, makefile).analyzeGoals(goals));
    if (!makefile.hasAlternatives) return;
  }
}

/** Analyzes what `make` runs for `goals`. Returns whether the class is known from the text alone. */
export function inspectMake(
  cmd: Invocation,
  paths: string[],
  goals: string[] | undefined,
): boolean {
  const candidates = paths.length > 0 ? paths : ['GNUmakefile', 'makefile', 'Makefile'];
  const files = candidates
    .map((path) => loadContents(cmd, path))
    .filter((contents) => listTexts(contents).length > 0);
  const key = ['make', cmd.frame.scope.cwd, ...cmd.args].join('\0');
  const results = files.map((contents) =>
    analyzeTask(cmd, contents.isAuthored, () =>
      runUnlessActive(cmd, key, () => {
        for (const text of contents.texts.length > 0 ? contents.texts : [''])
          analyzeMakefile(cmd, contents, text, goals);
      }),
    ),
  );
  return results.length > 0 && results.every(Boolean);
}
