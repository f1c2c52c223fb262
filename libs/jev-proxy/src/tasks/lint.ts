import { shellGuardTask, type TaskAction, type TaskPolicy, type TaskRule } from '#contract';
import { matchesCondition, type TaskPrediction } from './rules.js';

export type LintIssue = [path: PropertyKey[], message: string];

interface RuleSet {
  path: string[];
  rules: TaskRule[];
  default_action?: TaskAction;
}

/** Smaller than the resolution of any answer. */
const epsilon = 1e-9;

export const listRuleSets = (policy: TaskPolicy): RuleSet[] => [
  { path: [], rules: policy.rules, default_action: policy.default_action },
  ...Object.entries(policy.client_overrides).map(([client, override]) => ({
    path: ['client_overrides', client],
    ...override,
  })),
];

export const lintPolicy = (policy: TaskPolicy): LintIssue[] => [
  ...lintSettings(policy),
  ...listRuleSets(policy).flatMap((set) => [...lintRules(set)]),
];

function* lintSettings(policy: TaskPolicy): Generator<LintIssue> {
  if (!policy.question && policy.task !== shellGuardTask) {
    yield [['question'], "missing, so Jev must guess the meaning from the task's name"];
  }
  if (policy.rules.length === 0) yield [['rules'], 'none, so every answer gets the default action'];
  if (policy.on_stale_calibration) {
    yield [['on_stale_calibration'], 'has no effect: the rules always run'];
  }
  if (policy.on_unrouted_task) {
    yield [['on_unrouted_task'], 'has no effect: a task with no policy always gets ask'];
  }
}

function* lintRules({ path, rules, default_action }: RuleSet): Generator<LintIssue> {
  if (default_action === 'allow') {
    yield [[...path, 'default_action'], 'allows every answer that no rule names, however unsure'];
  }
  for (const [index, rule] of rules.entries()) {
    const bounds = computeRuleBounds(rule);
    const match = rules.findIndex(({ when }) => bounds.every((b) => matchesCondition(when, b)));
    if (match === index) continue;
    const isShadowed = match !== -1 && match < index;
    const cause = isShadowed ? `rule ${match} takes all its answers` : 'its conditions conflict';
    yield [[...path, 'rules', index], `never applies: ${cause}`];
  }
}

/** Conditions are intervals, so a rule that matches both bounds matches everything between. */
function computeRuleBounds({ when }: TaskRule): TaskPrediction[] {
  const isScored = (when.score_gte ?? when.score_lt) != null;
  const createPrediction = (score: number, confidence: number): TaskPrediction => ({
    // No rule's `value` is NaN, so NaN represents an arbitrary value.
    value: when.value ?? (isScored ? score : NaN),
    confidence,
    context: when.context,
  });
  const minConfidence = Math.max(when.confidence_gte ?? 0, (when.confidence_gt ?? -1) + epsilon);
  const maxConfidence = Math.min(when.confidence_lte ?? 1, (when.confidence_lt ?? 2) - epsilon);
  return [
    createPrediction(when.score_gte ?? 0, minConfidence),
    createPrediction((when.score_lt ?? 1 + epsilon) - epsilon, maxConfidence),
  ];
}
