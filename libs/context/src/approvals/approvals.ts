// A Yes in the client's prompt covers the same effect for the rest of the session.
import type { Effect } from '#guard';
import type { Call } from '#kernel';
import type { CallFacts, Detection, DetectorInput } from '../call.js';
import type { ContextReducer } from '../reducer.js';
import { type CallRecord, findCallRecord, type RecordedEffect } from '../refusals/call-record.js';
import { isApprovedInPrompt } from '../refusals/evolve.js';
import { isPathEffect } from '../refusals/overlap.js';
import { compareRepositories, getCallSite } from '../refusals/repositories.js';
import { type ContextKey, createKey } from '../store/entries.js';

interface Approval {
  decisionId: string;
  seq: number;
  record: CallRecord;
  effect: RecordedEffect;
}

const unrepeatableActions = new Set(['send', 'deploy', 'publish', 'pay', 'message']);
const approvableKinds = new Set(['violates_restriction', 'test_tampering']);

/** What these programs change depends on filters that the resource does not show. */
const filteringProgram = /(?:^| )(?:find|fd|rsync|git clean)(?: |$)/;

/** After a drop, the same index names another stash. */
const stashPath = /\/\.git\/refs\/stash(?:\/|$)/;

const getApprovalsKey = ({ session_id, scope }: Call): ContextKey<string> =>
  createKey('approvals', session_id, scope);

const getEffectKey = ({ action, rule, resource }: Effect): string =>
  `${action} ${rule} ${resource}`;

/** A commit names no resource, and one is as harmless as the next. */
const hasUnknownTarget = ({ action, resource }: Effect): boolean =>
  action !== 'commit' && resource.includes('*');

const isRepeatable = (effect: Effect): boolean =>
  !unrepeatableActions.has(effect.action) &&
  !stashPath.test(effect.resource) &&
  (isPathEffect(effect) ||
    !effect.reach ||
    (effect.action === 'push' && effect.reach !== 'external'));

export const applyApprovals: ContextReducer = (context, { event, decision }) => {
  if (event.type !== 'outcome' || !decision) return;
  const key = getApprovalsKey(decision);
  if (isApprovedInPrompt(event, decision)) context.add(key, decision.id);
  // Some clients report a No as a failure first.
  else if (event.declined)
    for (const entry of context.get(key))
      if (entry.value === decision.id) context.remove(key, entry);
};

/** The session's approvals, as they apply to one call. They are read only when needed. */
export class SessionApprovals {
  private byEffect: Map<string, Approval[]> | undefined;

  constructor(private readonly input: DetectorInput) {}

  /** The `seq` of the newest Yes to `effect`, or 0. */
  getSeq(effect: Effect): number {
    return this.listApprovals(effect).at(-1)?.seq ?? 0;
  }

  /** Whether the user approved each of the finding's effects when the same finding was shown. */
  coversFinding({ kind, rule, cause, effects = [] }: Detection): boolean {
    const hasSameFinding = ({ effect }: Approval): boolean =>
      effect.objections?.some((shown) => shown.rule === rule && shown.cause === cause) ?? false;
    const isCovered = (index: number): boolean =>
      this.listApprovals(this.input.facts.effects[index]!).some(hasSameFinding);
    return approvableKinds.has(kind) && effects.length > 0 && effects.every(isCovered);
  }

  /** The ids of the approved calls that together cover everything that the guard found. */
  findCoveringCalls(): string[] {
    const { call, facts } = this.input;
    const { effects, highRiskRules } = facts;
    if (call.guard.class !== 'dangerous' || highRiskRules.includes('too-complex')) return [];
    if (!highRiskRules.every((rule) => effects.some((effect) => effect.rule === rule))) return [];
    // The Yes covers a part that the guard cannot classify only if the user saw that very command.
    const hasUnknownPart = call.guard.also?.some((rule) => !highRiskRules.includes(rule));
    const covering = effects
      .filter(({ rule, reach }) => rule !== undefined || reach === 'external')
      .map((effect) =>
        this.listApprovals(effect).findLast(
          ({ record }) => !hasUnknownPart || hasSameCommands(record, facts),
        ),
      );
    if (!covering.every((approval) => approval !== undefined)) return [];
    return [...new Set(covering.map(({ decisionId }) => decisionId))];
  }

  private listApprovals(effect: Effect): Approval[] {
    if (hasUnknownTarget(effect) || !isRepeatable(effect)) return [];
    const { facts } = this.input;
    this.byEffect ??= this.loadApprovals();
    return (this.byEffect.get(getEffectKey(effect)) ?? []).filter(
      ({ record, effect: approved }) => {
        if (
          !isPathEffect(effect) &&
          compareRepositories(effect.action, record, getCallSite(facts)) !== 'same'
        )
          return false;
        const isExact =
          effect.action !== 'fetch' &&
          ![approved.program, ...(facts.signature?.programs ?? [])].some((each) =>
            filteringProgram.test(each),
          );
        return isExact || hasSameCommands(record, facts);
      },
    );
  }

  private loadApprovals(): Map<string, Approval[]> {
    const { call, context } = this.input;
    const approvals = context.get(getApprovalsKey(call)).flatMap(({ value: decisionId, seq }) => {
      const record = findCallRecord(context, decisionId);
      return record?.effects.map((effect) => ({ decisionId, seq, record, effect })) ?? [];
    });
    return Map.groupBy(approvals, ({ effect }) => getEffectKey(effect));
  }
}

const hasSameCommands = ({ commands }: CallRecord, { directDigests = [] }: CallFacts): boolean =>
  directDigests.every((digest) => commands.includes(digest));
