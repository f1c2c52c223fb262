import { isDeepStrictEqual } from 'node:util';
import {
  defaultClientId,
  failSafeActions,
  type TaskAction,
  type TaskPolicy,
  type TaskRule,
} from '#contract';
import { isSameOrDescendantAgent } from '#kernel';

export interface TaskPrediction {
  value: boolean | number | string;
  confidence: number;
  context?: Record<string, unknown> | null;
  client_id?: string | null;
}

export interface RuleResult {
  action: TaskAction;
  reason: string;
}

/** Precedence: the client's rules, the client's default, the policy's rules, the policy's default. */
export function selectTaskAction(policy: TaskPolicy, prediction: TaskPrediction): RuleResult {
  if (!(prediction.confidence >= 0 && prediction.confidence <= 1)) {
    return selectFailureAction(policy, 'invalid_answer');
  }
  const client = findOverrideClient(policy, prediction.client_id ?? defaultClientId);
  if (client !== undefined) {
    const { rules, default_action } = policy.client_overrides[client]!;
    const clientMatch = findFirstMatch(rules, prediction, `client_override:${client}:rule_`);
    if (clientMatch) return clientMatch;
    if (default_action) return { action: default_action, reason: `client_default:${client}` };
  }
  const fallback = { action: policy.default_action, reason: 'default_action' };
  return findFirstMatch(policy.rules, prediction, 'rule_match:') ?? fallback;
}

/** Revalidates `on_provider_error`, because an embedder may build a policy without the schema. */
export const selectFailureAction = (policy: TaskPolicy, cause: string): RuleResult => ({
  action: failSafeActions.find((safe) => safe === policy.on_provider_error) ?? 'ask',
  reason: `provider_error: ${cause}`,
});

/** An override also applies to sub-agents, so a new sub-agent id cannot bypass it. */
const findOverrideClient = (policy: TaskPolicy, clientId: string): string | undefined =>
  Object.keys(policy.client_overrides)
    .filter((client) => isSameOrDescendantAgent(clientId, client))
    .sort((one, other) => other.length - one.length)[0];

function findFirstMatch(
  rules: TaskRule[],
  prediction: TaskPrediction,
  prefix: string,
): RuleResult | undefined {
  const index = rules.findIndex(({ when }) => matchesCondition(when, prediction));
  return index === -1 ? undefined : { action: rules[index]!.then, reason: `${prefix}${index}` };
}

export const normalizeValue = (value: TaskPrediction['value']): string =>
  String(value).toLowerCase();

export function matchesCondition(when: TaskRule['when'], prediction: TaskPrediction): boolean {
  const { value, confidence, context } = prediction;
  const score = typeof value === 'number' ? value : NaN;
  return (
    (when.value == null || normalizeValue(when.value) === normalizeValue(value)) &&
    confidence >= (when.confidence_gte ?? 0) &&
    confidence > (when.confidence_gt ?? -1) &&
    confidence <= (when.confidence_lte ?? 1) &&
    confidence < (when.confidence_lt ?? 2) &&
    (when.score_gte == null || score >= when.score_gte) &&
    (when.score_lt == null || score < when.score_lt) &&
    Object.entries(when.context ?? {}).every(([key, expected]) =>
      isDeepStrictEqual(context?.[key], expected),
    )
  );
}
