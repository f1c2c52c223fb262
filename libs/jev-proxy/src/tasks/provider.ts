import type { TaskPolicy, TaskRequest } from '#contract';
import type { Ask } from '#contract/jev';

export interface ProviderClients {
  /** If omitted, a task that needs Jev returns its `on_provider_error` action. */
  ask?: Ask;
  /** Serves `provider: laya` and `require_local`. If omitted, those fail likewise. */
  askLaya?: Ask;
}

export interface Provider {
  name: 'jev' | 'laya';
  ask: Ask;
}

const createFailingAsk =
  (cause: string): Ask =>
  () =>
    Promise.reject(new Error(cause));

/** Never falls back from Laya to Jev, since the text must then stay local. */
export function selectProvider(
  { ask, askLaya }: ProviderClients,
  policy: TaskPolicy,
  requested?: TaskRequest['provider'],
): Provider {
  return policy.require_local || requested === 'laya'
    ? { name: 'laya', ask: askLaya ?? createFailingAsk('laya_not_configured') }
    : { name: 'jev', ask: ask ?? createFailingAsk('no_judge') };
}
