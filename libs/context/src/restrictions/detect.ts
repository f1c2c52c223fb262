import { describeRestriction, matchesSelector, type RestrictionKind } from '#kernel';
import type { CallFacts, Detector, DetectorInput, DetectorMatch } from '../call.js';
import { listInferredRestrictions } from './inferred.js';
import { hasTarget, listViolations, type Operation } from './match.js';
import type { Statement } from './statement.js';

/** Held under `balanced`, so an inferred restriction asks. */
const inferenceConfidence = 0.8;
/** One sentence usually explains the stop, and the report is stored in the event. */
const matchCountMax = 8;

const pathKinds: RestrictionKind[] = ['edit', 'delete', 'read', 'access'];

/** The actions that a request needs besides its own. */
const prerequisites: Partial<Record<RestrictionKind, RestrictionKind[]>> = {
  edit: ['read'],
  push: ['commit'],
  pull_request: ['push', 'commit'],
};

function createMatch(
  kind: RestrictionKind,
  violations: Operation[],
  { effects }: CallFacts,
): Pick<DetectorMatch, 'rule' | 'effects'> {
  const indexes = effects.flatMap((effect, index) => (violations.includes(effect) ? index : []));
  return { rule: `restriction.${kind}`, ...(indexes.length > 0 && { effects: indexes }) };
}

/** Precision comes first: code that computes a path is no sign that it is the restricted one. */
const isComputedPath = (operation: Operation): boolean =>
  !Array.isArray(operation) &&
  operation.resource === '*' &&
  !operation.rule &&
  ['write', 'move', 'delete'].includes(operation.action);

/** The operations of a call that `lift` asks for or permits. */
function listExempt({ kind, targets }: Statement, facts: CallFacts): Operation[] {
  return [kind, ...(prerequisites[kind] ?? [])].flatMap((each) => {
    const operations = listViolations(
      { kind: each, targets: each === 'commit' ? undefined : targets },
      facts,
    );
    if (!targets || !pathKinds.includes(each)) return operations;
    // A glob or a parent directory also reaches paths that were not asked for.
    return operations.filter((operation) =>
      targets.some((target) => hasTarget(operation, target, facts)),
    );
  });
}

export const detectInferredViolations: Detector = ({ call, facts, context }) =>
  listInferredRestrictions(context, call)
    .values()
    .flatMap((restriction) => {
      const { kind, eventId: cause, span, sentence, exemptions } = restriction;
      const isTargeted = restriction.targets ?? restriction.except;
      const matched = listViolations(restriction, facts).filter(
        (operation) => !isTargeted || !isComputedPath(operation),
      );
      if (matched.length === 0) return [];
      const exempt = new Set(exemptions.flatMap((lift) => listExempt(lift, facts)));
      const violations = matched.filter((operation) => !exempt.has(operation));
      if (violations.length === 0) return [];
      const match = { ...createMatch(kind, violations, facts), cause, span };
      const detail = `The instructions say: "${sentence}"`;
      return [{ ...match, kind: 'violates_restriction', confidence: inferenceConfidence, detail }];
    })
    .take(matchCountMax)
    .toArray();

export function findExplicitViolations(input: DetectorInput): DetectorMatch[] {
  const { call, facts, globalState } = input;
  const matches = (globalState.restrictions ?? []).flatMap((restriction) => {
    const violations = matchesSelector(restriction, call) ? listViolations(restriction, facts) : [];
    if (violations.length === 0) return [];
    const detail = `The restriction is: "${describeRestriction(restriction)}"`;
    return { ...createMatch(restriction.kind, violations, facts), cause: restriction.id, detail };
  });
  return matches.slice(0, matchCountMax);
}
