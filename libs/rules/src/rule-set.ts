import { hash } from 'node:crypto';
import { type DecisionContext, findProject, type GlobalState } from '#kernel';
import type { GuardSettings, Policy, WindowOrigins } from '#kernel';
import { type CompiledWindow, compilePolicyRules } from './compile-rules.js';
import { FilterIndex } from './filter.js';
import { addProtectedPaths, listProjectRules, listProjectWindows } from './project-rules.js';
import type { ProjectRule } from './project-rules.js';

export type Configuration = Pick<DecisionContext, 'policy' | 'globalState'>;

/** The rules and windows in force: the policy's, then those of every project. */
export class RuleSet {
  readonly rules: FilterIndex<ProjectRule>;
  readonly windows: FilterIndex<CompiledWindow>;
  /** A digest of the windows' ids. A change that keeps them keeps the cached logs. */
  readonly windowsVersion: string;
  readonly readsAge: boolean;
  readonly origins: WindowOrigins;
  /** By digest, until when a window needs calls from before its origin. */
  readonly backfillEnds = new Map<string, number>();
  readonly lastBackfillEnd: number;
  private readonly windowIds = new Map<string, string>();
  private readonly guardSettings = new Map<string, GuardSettings>();

  constructor(
    private readonly policy: Policy,
    private readonly globalState: GlobalState,
  ) {
    const { projects = [] } = globalState;
    const { rules, windows } = compilePolicyRules(policy);
    this.rules = new FilterIndex([...rules, ...projects.flatMap(listProjectRules)]);
    const allWindows = [...windows, ...projects.flatMap(listProjectWindows)];
    this.windows = new FilterIndex([
      ...new Map(allWindows.map((each) => [each.digest, each])).values(),
    ]);
    const origins = [globalState, ...projects].flatMap((each) =>
      Object.entries(each.windows ?? {}),
    );
    this.origins = Object.fromEntries(origins);
    for (const { digest, definition } of this.windows.items) {
      const { version = 0, at = 0 } = this.origins[digest] ?? {};
      this.windowIds.set(digest, `${digest}.${version}`);
      // No event precedes the first policy.
      if (version > 1) this.backfillEnds.set(digest, at + definition.seconds * 1_000);
    }
    this.windowsVersion = hash('sha256', [...this.windowIds.values()].join(), 'base64url').slice(
      0,
      16,
    );
    this.lastBackfillEnd = Math.max(...this.backfillEnds.values());
    this.readsAge = this.rules.items.some(({ readsAge }) => readsAge);
  }

  /** A window that was removed and added again missed calls, so it gets a new id. */
  getWindowId({ digest }: CompiledWindow): string {
    return this.windowIds.get(digest)!;
  }

  /** The policy's settings, with the paths that the project of `scope` protects. */
  getGuardSettings(scope: string): GuardSettings {
    const project = findProject(this.globalState, scope);
    const { guard } = this.policy;
    if (!project) return guard;
    return this.guardSettings.getOrInsertComputed(scope, () => addProtectedPaths(guard, project));
  }
}

const ruleSets = new WeakMap<Policy, WeakMap<GlobalState, RuleSet>>();

export const getRuleSet = ({ policy, globalState }: Configuration): RuleSet =>
  ruleSets
    .getOrInsertComputed(policy, () => new WeakMap())
    .getOrInsertComputed(globalState, () => new RuleSet(policy, globalState));
