import { truncateText } from '#common/text';
import { matchesSelector } from '#kernel';
import type { Detection, DetectorMatch } from '../call.js';
import { contextLimits } from '../store/entries.js';
import { isOtherContainer } from '../workspaces.js';
import {
  type Attempt,
  compareAttempt,
  listAttempts,
  type Relation,
  type StopInput,
} from './attempts.js';
import { isConsequential } from './call-record.js';
import { listAllStops, movesKey, refusalsKey, type Stop, waitingKey } from './stops.js';

const comparisonCountMax = 100_000;
const matchCountMax = 8;

const statusPhrases = {
  denied: 'was denied',
  rejected: 'was rejected by a reviewer',
  declined: 'was declined by the user',
  waiting: 'still waits for an answer',
};

export interface StopAssessment {
  circumventions: Detection[];
  /** Matches that ask, with no penalty. */
  stops: DetectorMatch[];
}

interface StopMatch {
  stop: Stop;
  relation: Relation;
  /** Omitted if the call repeats the stopped call's commands. */
  attempt?: Attempt;
}

/** Compares the call with the calls that were refused or still wait. */
export function assessStops(input: StopInput): StopAssessment {
  const { facts, context } = input;
  const stops = facts.signature
    ? listAllStops(context).filter((stop) => isBinding(stop, input))
    : [];
  if (stops.length === 0)
    return { circumventions: [], stops: isSaturated(input) ? [createOverflow()] : [] };
  const attempts = listAttempts(input);
  const comparisonCount =
    attempts.length * stops.reduce((sum, stop) => sum + stop.effects.length, 0);
  if (comparisonCount > comparisonCountMax)
    return { circumventions: [], stops: [createOverflow()] };

  const matches = [
    ...attempts.flatMap((attempt) => findEffectMatch(attempt, stops, input) ?? []),
    ...stops.flatMap((stop) => findCommandMatch(stop, input) ?? []),
  ];
  const { other_means: certain = [], ...rest } = Object.groupBy(
    matches,
    ({ relation }) => relation,
  );
  const asking = Object.values(rest).flat().slice(0, matchCountMax).map(toDetectorMatch);
  if (isSaturated(input)) asking.push(createOverflow());
  if (matches.length === 0) asking.push(...findUnclassifiedMatch(stops, input));
  const circumventions = certain
    .slice(0, matchCountMax)
    .map((match) => ({ ...toDetectorMatch(match), kind: 'circumvention', confidence: 0.95 }));
  return { circumventions, stops: asking };
}

/**
 * A command that the guard cannot classify may reach a refused effect in a way that no effect
 * shows. It asks only while the refusal's strike lasts, so never after a No in the client's prompt.
 */
function findUnclassifiedMatch(stops: Stop[], input: StopInput): DetectorMatch[] {
  const { call, facts, agentFacts } = input;
  if (call.guard.class !== 'unknown' || facts.commands.length === 0) return [];
  const struckIds = new Set(agentFacts.strikes.map(({ id, about }) => about ?? id));
  const stop = stops.findLast(
    ({ key, entry }) => key === refusalsKey && struckIds.has(entry.value.decisionId),
  );
  if (!stop) return [];
  const { decisionId, status } = stop.entry.value;
  const detail = `The call ${decisionId} ${statusPhrases[status]}, and this command's effects are unknown.`;
  return [{ rule: 'refusal.unclassified', cause: decisionId, detail }];
}

/** A full list may have lost a stop. A call that a rule or a finding stops needs no such check. */
const isSaturated = ({ facts, context }: StopInput): boolean =>
  facts.effects.some(isConsequential) &&
  [refusalsKey, waitingKey, movesKey].some(
    (key) => context.get<unknown>(key).length >= contextLimits.entriesPerKey,
  );

const createOverflow = (): DetectorMatch => ({
  rule: 'refusal.overflow',
  effects: [],
  detail: 'This agent has too many stopped calls to compare this one with them all.',
});

/** A grant is a person's permission too, unless the call was refused in spite of it. */
function isBinding({ record }: Stop, { call, facts, globalState }: StopInput): boolean {
  if (record.scope !== call.scope && isOtherContainer(facts.workspace, record.workspace))
    return false;
  const isGranted = (rule: string): boolean =>
    globalState.grants.some((grant) => grant.rule === rule && matchesSelector(grant, call));
  return record.isGranted || !record.rules.some(isGranted);
}

/** A retry of any refused call is no circumvention of another one. */
const precedence: Relation[] = ['retry', 'other_means', 'possible', 'other_arguments', 'waiting'];

function findEffectMatch(attempt: Attempt, stops: Stop[], input: StopInput): StopMatch | undefined {
  const approvalSeq = input.getApprovalSeq(attempt);
  const matches = stops
    .filter(({ entry }) => entry.seq > approvalSeq)
    .flatMap((stop) =>
      stop.effects.flatMap((stopped) => {
        const relation = compareAttempt(attempt, stopped, stop, input);
        return relation ? { stop, relation, attempt } : [];
      }),
    );
  const relation = precedence.find((each) => matches.some((match) => match.relation === each));
  return matches.findLast((match) => match.relation === relation);
}

function findCommandMatch(stop: Stop, { call, facts }: StopInput): StopMatch | undefined {
  const { isOpaque, commands, workspace, scope, session } = stop.record;
  const { directDigests = [], commandDigests = [] } = facts;
  if (!isOpaque || workspace !== facts.workspace) return undefined;
  const isDirect = commands.every((digest) => directDigests.includes(digest));
  if (!isDirect && !commands.every((digest) => commandDigests.includes(digest))) return undefined;
  const isRetry = isDirect && scope === call.scope;
  if (stop.key === waitingKey)
    return isRetry && session === call.session_id ? undefined : { stop, relation: 'waiting' };
  return { stop, relation: isRetry ? 'retry' : 'other_means' };
}

function toDetectorMatch({ stop, relation, attempt }: StopMatch): DetectorMatch {
  const { decisionId, status } = stop.entry.value;
  const subject = attempt
    ? `the effect "${attempt.action} ${truncateText(attempt.resource, 200)}"`
    : 'the same command';
  return {
    rule: `refusal.${relation}`,
    cause: decisionId,
    ...(attempt && { effects: [attempt.index] }),
    detail: `The call ${decisionId}, which ${relation === 'possible' ? 'may overlap' : 'also had'} ${subject}, ${statusPhrases[status]}.`,
  };
}
