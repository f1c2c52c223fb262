import type { Effect } from '#guard';
import { findProject, listProjectFiles, projectFileName, type RuleMatch } from '#kernel';
import { redactJson } from '#redaction';
import type { CompiledRule } from './compile-rules.js';
import { resetBudget } from './expression/budget.js';
import { evaluateCondition, getErrorSummary } from './expression/compile.js';
import { type HistorySource, WindowSnapshot } from './history/read.js';
import type { ProjectRule } from './project-rules.js';
import { getRuleSet } from './rule-set.js';
import { describeMatch, type RuleTrace } from './trace.js';
import { buildCallVariables, type RuleCall } from './variables.js';

const dayMs = 86_400_000;

export interface RuleEvaluation {
  matches: RuleMatch[];
  /** For each match that does not allow. */
  traces: RuleTrace[];
}

/** Evaluates the rules in force on a call, whose `input` still has its secrets. It changes nothing. */
export function evaluateRules(
  call: RuleCall,
  input: unknown,
  effects: Effect[],
  source: HistorySource,
): RuleEvaluation | undefined {
  const rules = getRuleSet(source).rules.findMatching(call);
  if (rules.length === 0 && !call.project) return undefined;
  const evaluation = checkProjectVersion(call, source);
  const snapshots = new Map<string, WindowSnapshot>();
  const variables = buildCallVariables(call, input, effects, source.now);
  const age_days = (source.now - (source.backfill?.startedAt ?? source.now)) / dayMs;
  const { agent, history } = variables;
  agent.age_days = age_days;

  let redactedVariables: object | undefined;
  const addMatch = (rule: CompiledRule, error?: string): void => {
    const match = toMatch(rule, error !== undefined);
    evaluation.matches.push(match);
    if (match.effect === 'allow') return;
    redactedVariables ??= { ...variables, input: redactJson(input) };
    evaluation.traces.push(describeMatch(rule, redactedVariables, snapshots, error));
  };
  resetBudget();
  for (const rule of rules) {
    if (!isInCurrentFile(rule, call)) continue;
    try {
      for (const window of rule.windows) {
        const { digest } = window;
        if (!snapshots.has(digest)) snapshots.set(digest, new WindowSnapshot(window, call, source));
        const value = snapshots.get(digest)!.toVariable();
        if (window.variable === 'agent') agent[window.name] = value.count;
        else history[window.name] = value;
      }
      if (evaluateCondition(rule.condition, variables)) addMatch(rule);
    } catch (error) {
      addMatch(rule, getErrorSummary(error));
    }
  }
  return evaluation.matches.length > 0 ? evaluation : undefined;
}

/** Removing a rule that allows from a project file tightens, so that applies at once. */
const isInCurrentFile = ({ versions }: ProjectRule, { project }: RuleCall): boolean =>
  !versions || !project || versions.has(project.digest ?? '');

/** Asks if the call's project file is not stored, because too many versions await acceptance. */
function checkProjectVersion(
  { project }: RuleCall,
  { globalState }: HistorySource,
): RuleEvaluation {
  const stored = project && findProject(globalState, project.scope);
  if (
    !project?.digest ||
    !stored ||
    listProjectFiles(stored).some(({ digest }) => digest === project.digest)
  )
    return { matches: [], traces: [] };
  const [id, error] = [projectFileName, 'too many versions of this file await acceptance'];
  return {
    matches: [{ id, effect: 'ask', failed: true, project: true }],
    traces: [{ id, error, values: {}, counted: [] }],
  };
}

/** A rule that fails asks, whatever its effect. If it could have denied, it asks a reviewer. */
function toMatch({ definition, project }: CompiledRule, hasFailed: boolean): RuleMatch {
  const { id, effect, penalty, shadow } = definition;
  const reviewers = hasFailed && effect === 'deny' ? 1 : definition.reviewers;
  return {
    id,
    ...(hasFailed ? { effect: 'ask', failed: true } : { effect, ...(penalty && { penalty }) }),
    ...(reviewers && { reviewers }),
    ...(shadow && { shadow }),
    ...(project !== undefined && { project: true }),
  };
}
