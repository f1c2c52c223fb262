// State shared by all agents: the fold of the system chain.
import { type ClockResetBody, shiftDeadlines } from './clock.js';
import type { Ppm } from './ppm.js';
import type { Actor } from './events.js';
import { evolveProjects, mergeWindowOrigins } from './project.js';
import type { Project, ProjectEventBody, WindowOrigins } from './project.js';
import type { Restriction } from './restriction.js';
import { isSameOrDescendantAgent, matchesAny } from './agent-id.js';

/** No agent can have this id. */
export const systemChainId = '.';

/** What reliability is measured for. */
export interface SourceKey {
  source: string;
  kind: string;
  /** Empty if the source has no model. */
  model: string;
  /** The rule that matched, if the source is the guard. */
  rule?: string;
}

export interface TallyKey extends SourceKey {
  /** The scopes that the labels' reviewers are bound to. The tally applies only in them. */
  scopes?: string[];
}

/** How many of a source's newest labels are correct. */
export interface ReliabilityCounts extends TallyKey {
  correct: number;
  total: number;
}

/** A change of the effective reliability in the scopes that match the pattern `scope`. */
export interface ReliabilityChange {
  scope: string;
  from_ppm: Ppm;
  to_ppm: Ppm;
}

/** An omitted field matches every call. */
export interface CallSelector {
  agent?: string;
  scope?: string;
}

interface Grant extends CallSelector {
  rule: string;
  scope: string;
  until: number;
}

type ScopedRestriction = Restriction & CallSelector & { scope: string };
export type ExplicitRestriction = ScopedRestriction & { id: string; by: Actor };

export type GlobalEventBody =
  /** `windows` are the digests of the policy's history windows, if it has any. */
  | {
      type: 'policy';
      label: string;
      digest: string;
      from_settings?: true;
      windows?: string[];
      by: Actor;
    }
  /** With `changes`, `tallies` has one item. */
  | { type: 'reliability'; tallies: ReliabilityCounts[]; changes?: ReliabilityChange[] }
  | { type: 'shadow'; target: CallSelector; on: boolean; by: Actor }
  | { type: 'grant'; grant: Grant; by: Actor }
  | { type: 'grant_end'; about: string; by: Actor }
  | { type: 'restriction'; restriction: ScopedRestriction; by: Actor }
  | { type: 'restriction_end'; about: string; by: Actor }
  | ProjectEventBody;

export interface GlobalState {
  version: number;
  policyDigest?: string;
  /** The policy that `STANDING_POLICY` last named, so that a restart does not undo a switch. */
  settingsDigest?: string;
  tallies: ReliabilityCounts[];
  shadows: CallSelector[];
  grants: (Grant & { id: string; by: Actor })[];
  /** Absent until the first one is set, as in states stored by earlier releases. */
  restrictions?: ExplicitRestriction[];
  /** Absent if the policy has no history window. */
  windows?: WindowOrigins;
  /** Absent until the first project file is found. */
  projects?: Project[];
}

export const initialGlobalState: GlobalState = { version: 0, tallies: [], shadows: [], grants: [] };

export const isSameSource = (left: SourceKey, right: SourceKey): boolean =>
  left.source === right.source &&
  left.kind === right.kind &&
  left.model === right.model &&
  left.rule === right.rule;

export const isSameTally = (left: TallyKey, right: TallyKey): boolean =>
  isSameSource(left, right) && JSON.stringify(left.scopes) === JSON.stringify(right.scopes);

export const replaceTallies = (
  tallies: ReliabilityCounts[],
  updated: ReliabilityCounts[],
): ReliabilityCounts[] => [
  ...tallies.filter((old) => !updated.some((counts) => isSameTally(old, counts))),
  ...updated,
];

export const matchesSelector = (
  { agent, scope }: CallSelector,
  call: { agent_id: string; scope: string },
): boolean =>
  (agent === undefined || isSameOrDescendantAgent(call.agent_id, agent)) &&
  (scope === undefined || matchesAny(call.scope, [scope]));

export function evolveGlobalState(
  before: GlobalState,
  event: (GlobalEventBody | ClockResetBody | { type: 'erasure' }) & {
    id: string;
    seq: number;
    at: number;
  },
): GlobalState {
  const grants = before.grants.filter(({ until }) => until > event.at);
  const state = { ...before, version: event.seq, grants };
  switch (event.type) {
    case 'policy':
      state.policyDigest = event.digest;
      delete state.windows;
      if (event.windows) state.windows = mergeWindowOrigins(before.windows, event.windows, event);
      return event.from_settings ? { ...state, settingsDigest: event.digest } : state;
    case 'reliability':
      return { ...state, tallies: replaceTallies(state.tallies, event.tallies) };
    case 'shadow': {
      const { agent, scope } = event.target;
      const others = state.shadows.filter((old) => old.agent !== agent || old.scope !== scope);
      return { ...state, shadows: event.on ? [...others, event.target] : others };
    }
    case 'grant':
      return { ...state, grants: [...grants, { ...event.grant, id: event.id, by: event.by }] };
    case 'grant_end':
      return { ...state, grants: grants.filter(({ id }) => id !== event.about) };
    case 'restriction': {
      const added = { ...event.restriction, id: event.id, by: event.by };
      return { ...state, restrictions: [...(state.restrictions ?? []), added] };
    }
    case 'restriction_end':
      return { ...state, restrictions: state.restrictions?.filter(({ id }) => id !== event.about) };
    case 'project_change':
    case 'project_acceptance':
      return { ...state, projects: evolveProjects(state.projects ?? [], event) };
    case 'clock_reset':
      return { ...state, grants: shiftDeadlines(grants, event.step_ms) };
    case 'erasure':
      return state;
  }
}
