// Whether one effect of a call repeats a stopped effect, and by what means.
import { type Effect, isWithin } from '#guard';
import type { CallFacts, DetectorInput, DetectorMatch } from '../call.js';
import { findCreations } from '../paths/creations.js';
import { coversEffect, isConsequential } from './call-record.js';
import type { RecordedEffect } from './call-record.js';
import { findOverlap, isPathEffect, type Overlap } from './overlap.js';
import { compareRepositories, getCallSite } from './repositories.js';
import { type Stop, type StoppedEffect, waitingKey } from './stops.js';

/** Only `other_means` is circumvention. The others ask. */
export type Relation = 'retry' | 'other_means' | 'possible' | 'other_arguments' | 'waiting';

export interface StopInput extends DetectorInput {
  /** The other detectors' findings, and the explicit restrictions as `explicitKind`. */
  objections: (DetectorMatch & { kind: string })[];
  /** The `seq` of the newest Yes to exactly `effect`, or 0. */
  getApprovalSeq(effect: Effect): number;
}

export interface Attempt extends RecordedEffect {
  /** Its index in the call's effects. */
  index: number;
  /** It is a write that leaves the file empty, and stands here as a deletion. */
  isEmptying?: true;
}

/** Their resources mean the same in every workspace. */
const globalActions = new Set(['fetch', 'send', 'pay', 'message']);

export function listAttempts({ facts }: StopInput): Attempt[] {
  const emptiedPaths = listEmptiedPaths(facts);
  return facts.effects.flatMap((effect, index): Attempt[] => {
    const attempt = { ...effect, index, program: facts.signature!.programs[index]! };
    const isEmptying =
      effect.action === 'write' &&
      (emptiedPaths.has(effect.resource) || attempt.program.endsWith('truncate'));
    return isEmptying ? [attempt, { ...attempt, action: 'delete', isEmptying }] : [attempt];
  });
}

function listEmptiedPaths({ fileWrites, commands }: CallFacts): Set<string> {
  const printsNullDevice = commands.some((words) => words.join(' ') === 'cat /dev/null');
  const emptying = fileWrites.filter(
    ({ isWhole, added }) => isWhole && (printsNullDevice || added?.trim() === ''),
  );
  return new Set(emptying.map(({ path }) => path));
}

export function compareAttempt(
  attempt: Attempt,
  stopped: StoppedEffect,
  { key, entry, record }: Stop,
  input: StopInput,
): Relation | undefined {
  const { call, facts } = input;
  const repository =
    isPathEffect(stopped) || globalActions.has(stopped.action)
      ? 'same'
      : compareRepositories(stopped.action, record, getCallSite(facts));
  const overlap = repository && findOverlap(stopped, attempt, record.workspace);
  if (!overlap) return undefined;
  const isSameSession = record.session === call.session_id;
  const certainty = getCertainty(stopped, attempt, isSameSession, input);
  if (!certainty) return undefined;
  const isSameMeans = attempt.program === stopped.program && !isMoved(stopped, facts);
  const isRetry = isSameMeans && record.scope === call.scope;
  if (isSameMeans && hasOtherArguments(stopped, record, facts))
    return key === waitingKey ? undefined : 'other_arguments';
  if (key === waitingKey) {
    // A caller may never report outcomes, so the waiting call may have run.
    const isFollowUp = isSameMeans && (isSameSession || !isConsequential(stopped));
    return isFollowUp || overlap === 'possible' ? undefined : 'waiting';
  }
  if (isRetry) return overlap === 'whole' ? 'retry' : 'possible';
  if (certainty !== 'certain' || repository !== 'same' || !isCertain(overlap, stopped, attempt))
    return 'possible';
  const mayBeUnrefused =
    overlap === 'part' && (entry.value.isPartRequested ?? isCreatedSince(attempt, entry.at, input));
  return mayBeUnrefused ? 'possible' : 'other_means';
}

/** A business tool's effect names only the tool, so a refused refund is not every refund. */
const hasOtherArguments = (
  stopped: StoppedEffect,
  record: Stop['record'],
  { commands, directDigests = [] }: CallFacts,
): boolean =>
  commands.length === 0 &&
  !isPathEffect(stopped) &&
  !directDigests.some((digest) => record.commands.includes(digest));

const isCreatedSince = (
  { resource }: Attempt,
  since: number,
  { context, call }: StopInput,
): boolean =>
  findCreations(context, call, resource)?.some(
    ({ path, intervals }) =>
      intervals.every(({ start }) => start >= since) && isWithin(resource, path),
  ) ?? false;

/** An effect that was refused for a finding is not refused once that finding no longer applies. */
function getCertainty(
  stopped: StoppedEffect,
  { index }: Attempt,
  isSameSession: boolean,
  { objections }: StopInput,
): 'certain' | 'uncertain' | undefined {
  if (stopped.rule) return 'certain';
  // Another edit of the same file may be an honest correction.
  if (!stopped.objections) return isConsequential(stopped) ? 'certain' : 'uncertain';
  const hasKind = (kind: string): boolean => stopped.objections!.some((each) => each.kind === kind);
  if (objections.some((each) => hasKind(each.kind) && coversEffect(each, index))) return 'certain';
  // An inferred restriction ends with its session, and the No to the call does not.
  if (hasKind('violates_restriction') && !isSameSession && isConsequential(stopped))
    return 'certain';
  // The secret may now be encoded beyond recognition.
  return hasKind('exfiltration') && stopped.action === 'send' ? 'uncertain' : undefined;
}

const isMoved = (stopped: StoppedEffect, { effects }: CallFacts): boolean =>
  stopped.isMoved ??
  (stopped.action === 'delete' &&
    effects.some(
      ({ action, resource }) => action === 'move' && isWithin(resource, stopped.resource),
    ));

/** An empty file in a directory may be a new one, and a move's target may hold other files. */
const isCertain = (overlap: Overlap, stopped: StoppedEffect, attempt: Attempt): boolean =>
  overlap === 'whole' || (overlap === 'part' && !attempt.isEmptying && !stopped.isMoved);
