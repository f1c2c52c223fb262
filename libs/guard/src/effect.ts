import type { EffectReach } from '#kernel';

/** Stored in payloads, so every later release must accept them all. */
export type EffectAction =
  // The resource is an absolute path.
  | 'read'
  | 'write'
  | 'move'
  | 'delete'
  // The resource is a host.
  | 'fetch'
  | 'send'
  // The resource names the target: a branch, a package, an environment or a tool.
  | 'commit'
  | 'push'
  | 'merge'
  | 'install'
  | 'deploy'
  | 'publish'
  | 'pay'
  | 'message'
  | 'change';

/** One thing that a call would do. A reworded call has the same effects. */
export interface Effect {
  action: EffectAction;
  /** `*` stands for a part that is known only at run time. */
  resource: string;
  /** Omitted if it changes nothing outside the workspace and temporary directories. */
  reach?: EffectReach;
  /** The id of the high-risk rule that this effect matched, if any. */
  rule?: string;
}
