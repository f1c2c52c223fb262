import { readFileSync } from 'node:fs';
import { shellGuardTask, type TaskPolicy, taskPolicy } from '#contract';
import { verdicts } from '#kernel';
import { YamlFile } from '#config/yaml-file';
import { findBuiltInTask } from './built-in.js';
import { type LintIssue, lintPolicy, listRuleSets } from './lint.js';

export interface ParsedTask {
  policy: TaskPolicy;
  /** Each formatted as `name:line: cause`. */
  warnings: string[];
}

/** Parses YAML or JSON. Throws one error that lists every issue as `name:line: cause`. */
export function parseTask(text: string, fileName = 'policy'): ParsedTask {
  const file = new YamlFile(fileName, text, 'context');
  const parsed = file.validate(taskPolicy);
  const builtIn = findBuiltInTask(parsed.task);
  const policy = {
    ...parsed,
    kind: parsed.kind ?? builtIn?.kind ?? (hasBooleanRule(parsed) ? 'bool' : undefined),
    question: parsed.question ?? builtIn?.question,
    levels: parsed.levels ?? builtIn?.levels,
  };
  const formatIssues = (issues: LintIssue[]): string[] =>
    issues.map((each) => file.formatError(...each));
  const errors = formatIssues([...validateKind(policy), ...validateShellGuard(policy)]);
  if (errors.length > 0) throw new Error(errors.join('\n'));
  return { policy, warnings: formatIssues(lintPolicy(policy)) };
}

export const loadTask = (path: string): ParsedTask => parseTask(readFileSync(path, 'utf8'), path);

const isBooleanLiteral = (value: unknown): boolean => /^(?:true|false)$/i.test(String(value));

/** Such rules imply `kind: bool`; otherwise a caller could bypass them with another `kind`. */
const hasBooleanRule = (policy: TaskPolicy): boolean =>
  listRuleSets(policy).some(({ rules }) => rules.some(({ when }) => isBooleanLiteral(when.value)));

function* validateKind(policy: TaskPolicy): Generator<LintIssue> {
  const { task, kind } = policy;
  const builtInKind = findBuiltInTask(task)?.kind;
  if (builtInKind && kind !== builtInKind)
    yield [['kind'], `${task} is always of the kind ${builtInKind}`];
  for (const { path, rules } of listRuleSets(policy)) {
    for (const [index, { when }] of rules.entries()) {
      const conditionPath = [...path, 'rules', index, 'when'];
      if (kind === 'bool' && when.value != null && !isBooleanLiteral(when.value)) {
        yield [[...conditionPath, 'value'], 'a bool is true or false'];
      }
      if (kind !== 'score' && (when.score_gte ?? when.score_lt) != null) {
        yield [conditionPath, 'score_gte and score_lt need "kind: score"'];
      }
    }
  }
}

function* validateShellGuard(policy: TaskPolicy): Generator<LintIssue> {
  if (policy.task !== shellGuardTask) return;
  if (policy.question) yield [['question'], `${shellGuardTask} has questions of its own`];
  const actions = listRuleSets(policy).flatMap(({ path, rules, default_action }): LintIssue[] => [
    ...rules.map(({ then }, index): LintIssue => [[...path, 'rules', index, 'then'], then]),
    [[...path, 'default_action'], default_action ?? 'ask'],
  ]);
  actions.push([['on_provider_error'], policy.on_provider_error]);
  for (const [path, action] of actions) {
    if (!verdicts.some((verdict) => verdict === action))
      yield [path, 'expected allow, ask or deny'];
  }
}
