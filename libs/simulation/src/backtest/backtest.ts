import type { BacktestResult } from '#contract';
import type { CallLocation } from '#guard';
import {
  formatPolicyLabel,
  type GlobalState,
  type LedgerEvent,
  matchesAny,
  type Policy,
} from '#kernel';
import { listUnrecordedWindows } from '#rules';
import { Comparison } from './comparison.js';
import { PolicyReplay, type StoredEvent } from './policy-replay.js';
import { hasSameGuard, listChangedMatchSettings } from './reclassify.js';

export interface BacktestOptions {
  policy: Policy;
  /** Maximum number of listed changes of each type. */
  limit: number;
  /** Reports only changes in these scopes; null for all scopes. */
  scopes: string[] | null;
  serviceLocation: CallLocation;
}

/**
 * Replays agent chains under the policy in force and under `options.policy`, and compares the two.
 * The stored verdicts may be those of an earlier policy or release. Does no I/O.
 */
export class Backtest {
  eventCount = 0;
  private readonly baseline: PolicyReplay;
  private readonly candidate: PolicyReplay;
  private readonly comparison: Comparison;
  private readonly unfilledWindows = new Set<string>();
  private readonly checkedPolicies = new Set<Policy>();

  /** `globalStates` is indexed by version. */
  constructor(
    private readonly options: BacktestOptions,
    private readonly storedPolicies: Policy[],
    private readonly globalStates: GlobalState[],
  ) {
    const { policy, limit, serviceLocation } = options;
    const activePolicy = this.getStoredPolicy(globalStates.at(-1)!.policyDigest);
    this.baseline = new PolicyReplay(activePolicy, serviceLocation);
    this.candidate = new PolicyReplay(policy, serviceLocation);
    this.comparison = new Comparison(limit);
  }

  /** Whether `addEvent` needs `text`. The policy in force is one of `storedPolicies`. */
  get needsText(): boolean {
    const { policy } = this.options;
    const hasRules = this.baseline.policy.rules.length + policy.rules.length > 0;
    return hasRules || this.storedPolicies.some((stored) => !hasSameGuard(stored, policy));
  }

  addEvent(stored: StoredEvent): void {
    const { event, archived } = stored;
    if (archived && event.seq <= archived.version) {
      this.baseline.addArchivedEvent(stored);
      return this.candidate.addArchivedEvent(stored);
    }
    const globalState = this.globalStates[event.regime];
    if (!globalState)
      throw new Error(
        `Event ${event.id} references the missing global state version ${event.regime}.`,
      );
    const recorded = this.getStoredPolicy(event.policy_digest);
    if (event.type === 'outcome' && !this.checkedPolicies.has(recorded)) {
      this.checkedPolicies.add(recorded);
      for (const name of listUnrecordedWindows(this.options.policy, recorded))
        this.unfilledWindows.add(name);
    }
    const before = this.baseline.replayEvent(stored, recorded, globalState);
    const after = this.candidate.replayEvent(stored, recorded, globalState);
    this.eventCount += 1;
    const { scopes } = this.options;
    if (hasScope(event) && (!scopes || matchesAny(event.scope, scopes)))
      this.comparison.addEvent(event, before, after);
  }

  buildResult(): BacktestResult {
    const [baseline, policy] = [this.baseline.policy, this.candidate.policy];
    const changes = this.comparison.getChanges();
    return {
      policy: { label: formatPolicyLabel(policy), digest: policy.digest },
      baseline: { label: formatPolicyLabel(baseline), digest: baseline.digest },
      events: this.eventCount,
      ...changes,
      unfilled_windows: [...this.unfilledWindows],
      not_replayed: changes.not_reclassified > 0 ? listChangedMatchSettings(baseline, policy) : [],
    };
  }

  private getStoredPolicy(digest: string | undefined): Policy {
    const policy = this.storedPolicies.find((stored) => stored.digest === digest);
    if (!policy) throw new Error(`The policy with the digest ${digest} is not stored.`);
    return policy;
  }
}

const hasScope = (event: LedgerEvent): event is LedgerEvent & { scope: string } =>
  'scope' in event && event.scope !== undefined;
