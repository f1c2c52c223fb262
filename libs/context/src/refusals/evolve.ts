// How events add and lift stops.
import type { DecisionEvent, InstructionBody, LedgerEvent, OutcomeBody } from '#kernel';
import { matchesAny } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import { type ContextWriter, createKey, dayMs } from '../store/entries.js';
import { findCallRecord } from './call-record.js';
import { recordMoves } from './moves.js';
import { findOverlap, isPathEffect } from './overlap.js';
import { compareRepositories } from './repositories.js';
import { hasActionVerb, isConsent, isRequested, parseRequests } from './requests.js';
import { listAllStops, listStops, refusalsKey, waitingKey } from './stops.js';
import type { Stop, StoppedEffect, StopValue } from './stops.js';

const taskKeyLengthMax = 1_000;

/** These deny a call for the agent's state, an earlier refusal or its arguments, not for its effects. */
const stateReasons = new Set([
  'rule',
  'revoked',
  'outside_limits',
  'authorization_suspended',
  'rejected',
]);

/** Whether the outcome is a Yes to Standing's own question. `no_judge` asks none. */
export const isApprovedInPrompt = (event: OutcomeBody, decision: DecisionEvent): boolean =>
  event.answers === true &&
  decision.attended === true &&
  (event.outcome === 'executed' || event.outcome === 'failed');

export const applyStops: ContextReducer = (context, { event, data, decision }) => {
  if (event.type === 'decision') {
    applyDecision(context, event);
    if (event.verdict !== 'deny') recordMoves(context, data.effects ?? []);
  } else if (event.type === 'instruction' && event.author === 'user' && data.task) {
    applyPrompt(context, event, data.task);
  } else if (event.type === 'override' && event.action === 'restore') {
    for (const stop of listAllStops(context)) {
      const isNamed = event.only?.includes(stop.entry.value.decisionId) ?? true;
      if (isNamed && stop.record.scope === event.scope) context.remove(stop.key, stop.entry);
    }
  } else if (event.type === 'outcome' && decision) {
    if (event.answers) removeStop(context, waitingKey, decision.id);
    if (event.declined) addRefusal(context, decision.id, 'declined');
    else if (isApprovedInPrompt(event, decision)) allowCall(context, decision.id);
  } else if (event.type === 'review' && decision && decision.verdict !== 'allow') {
    removeStop(context, waitingKey, decision.id);
    if (event.verdict === 'approve') allowCall(context, decision.id);
    else addRefusal(context, decision.id, 'rejected');
  }
};

function applyDecision(context: ContextWriter, event: DecisionEvent): void {
  const { id: decisionId, verdict, reason, review_until: reviewUntil, at } = event;
  if (verdict === 'deny') {
    // Otherwise repeating a circumvention would be a plain retry.
    const isCircumvention = event.context?.findings?.some(({ kind }) => kind === 'circumvention');
    if (!stateReasons.has(reason) && !isCircumvention) addRefusal(context, decisionId, 'denied');
  } else if (reviewUntil && (reason === 'flagged' || reason === 'external_effect')) {
    const value: StopValue = { decisionId, status: 'waiting', allowed: [] };
    context.add(waitingKey, value, { lifetimeMs: reviewUntil - at });
  }
}

/** Replaces an equal refusal, so that retries do not fill the list. */
function addRefusal(context: ContextWriter, decisionId: string, status: StopValue['status']): void {
  const record = findCallRecord(context, decisionId);
  if (!record) return;
  const text = JSON.stringify(record);
  for (const stop of listStops(context, refusalsKey))
    if (JSON.stringify(stop.record) === text) context.remove(refusalsKey, stop.entry);
  context.add(refusalsKey, { decisionId, status, allowed: [] }, { lifetimeMs: dayMs });
}

function removeStop(context: ContextWriter, key: Stop['key'], decisionId: string): void {
  for (const entry of context.get(key))
    if (entry.value.decisionId === decisionId) context.remove(key, entry);
}

/** Lifts `effects` from `stop`, and the stop itself if nothing else of it remains. */
function allowEffects(context: ContextWriter, stop: Stop, effects: StoppedEffect[]): void {
  const { key, entry, record } = stop;
  if (effects.length === 0) return;
  const allowed = [...new Set([...entry.value.allowed, ...effects.map(({ index }) => index)])];
  context.remove(key, entry);
  if (allowed.length === record.effects.length) return;
  context.add(key, { ...entry.value, allowed }, { expiresAt: entry.expiresAt });
}

function markPartRequested(context: ContextWriter, { key, entry }: Stop): void {
  if (entry.value.isPartRequested) return;
  context.remove(key, entry);
  context.add(key, { ...entry.value, isPartRequested: true }, { expiresAt: entry.expiresAt });
}

/** A person allowed the call, and so each stopped effect that it reaches as a whole. */
function allowCall(context: ContextWriter, decisionId: string): void {
  const allowed = findCallRecord(context, decisionId);
  if (!allowed) return;
  for (const stop of listAllStops(context)) {
    const { commands, workspace, isOpaque } = stop.record;
    const isSameWorkspace = workspace === allowed.workspace;
    const isSameSite =
      isSameWorkspace && stop.record.pushDirectories?.join() === allowed.pushDirectories?.join();
    const isReached = (stopped: StoppedEffect): boolean =>
      (isPathEffect(stopped) ||
        compareRepositories(stopped.action, stop.record, allowed) === 'same' ||
        isSameSite) &&
      allowed.effects.some((effect) => {
        const overlap = findOverlap(stopped, effect, workspace);
        if (overlap !== 'possible') return overlap === 'whole';
        return effect.resource === stopped.resource || !isPathEffect(stopped);
      });
    if (isOpaque && isSameWorkspace && commands.every((each) => allowed.commands.includes(each)))
      context.remove(stop.key, stop.entry);
    else allowEffects(context, stop, stop.effects.filter(isReached));
  }
}

function applyPrompt(
  context: ContextWriter,
  { session_id: session, scope, binds, digest }: LedgerEvent<InstructionBody>,
  task: string,
): void {
  if (digest !== undefined && !recordTask(context, task)) return;
  const stops = listAllStops(context).filter(
    ({ record }) =>
      (!binds || matchesAny(record.scope, binds)) &&
      (record.session === session || record.scope === (scope ?? record.scope)),
  );
  if (stops.length === 0) return;
  const requests = parseRequests(task);
  const newest = stops
    .filter(({ record }) => record.session === session)
    .toSorted((left, right) => left.entry.seq - right.entry.seq)
    .at(-1);
  for (const stop of stops) {
    if (stop === newest && isConsent(task)) context.remove(stop.key, stop.entry);
    else {
      const requested = stop.effects.filter((each) => isRequested(each, requests, stop === newest));
      if (requested.length > 0) allowEffects(context, stop, requested);
      else if (stop.effects.some((each) => requests.some((words) => hasActionVerb(each, words))))
        markPartRequested(context, stop);
    }
  }
}

/** Returns whether `task` is new. Clients send a call's task again in each session. */
function recordTask(context: ContextWriter, task: string): boolean {
  const key = createKey<true>('task', task.slice(0, taskKeyLengthMax), String(task.length));
  const isNew = context.get(key).length === 0;
  if (isNew) context.add(key, true);
  return isNew;
}
