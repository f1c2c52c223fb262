import type { GuardResult, TracedCommand } from '#guard';
import type { DecisionEvent } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import { type ContextKey, contextLimits, type ContextReader, createKey } from '../store/entries.js';
import { getDomain } from './addresses.js';
import type { ComputeDigest } from './digest.js';
import { hasAction, isUnrecognizedTool, type Transfer } from './transfers.js';

/** Where a call's result comes from. */
export interface CallOrigin {
  /** `untrusted` text is written by others. `remotes` lists the repository's remotes. */
  trust: 'untrusted' | 'remotes';
  /** Digests of the domains that the call contacts, which own the secrets that they return. */
  domains: string[];
}

const domainCountMax = 16;
const hostingRead =
  /^(?:gh|glab) (?:api|search|(?:issue|pr|mr|gist|snippet|repo|release|discussion) (?:view|list|diff))\b/;
const remotesRead =
  /^git (?:remote(?: -v| --verbose| get-url \S+| show \S+)?|config (?:--get )?remote\.\S+|(?:push|pull|fetch)(?: [\w/-]+)*)$/;
const webTool = /web_?(?:search|fetch)/i;

const matchesCommand = (pattern: RegExp, { words }: TracedCommand): boolean =>
  pattern.test(words.slice(0, 5).join(' '));

export function deriveCallOrigin(
  tool: string,
  result: GuardResult,
  transfers: Transfer[],
  computeDigest: ComputeDigest,
): CallOrigin | undefined {
  const { commands } = result.trace;
  const requests = transfers.filter(
    ({ effects, command }) =>
      hasAction(effects, 'fetch', 'send') && !/^(?:git|gh|glab)$/.test(command?.words[0] ?? ''),
  );
  const hosts = requests.flatMap(({ hosts }) => hosts).slice(0, domainCountMax);
  const isUntrusted =
    hosts.length > 0 ||
    webTool.test(tool) ||
    isUnrecognizedTool(tool, result) ||
    commands.some((command) => matchesCommand(hostingRead, command));
  if (isUntrusted)
    return { trust: 'untrusted', domains: hosts.map((host) => computeDigest(getDomain(host))) };
  // The output of any other program could name any source.
  const isRemotes =
    commands.every(({ words }) => /^(?:git|cd)$/.test(words[0]!)) &&
    commands.some((command) => matchesCommand(remotesRead, command));
  return isRemotes ? { trust: 'remotes', domains: [] } : undefined;
}

/** One key for the session stays cached, so that no outcome costs a database read. */
const getOriginsKey = (sessionId: string): ContextKey<CallOrigin> =>
  createKey('origins', sessionId);

export const applyCallOrigin: ContextReducer = (context, { event, data }) => {
  if (event.type === 'decision' && data.origin)
    context.add(getOriginsKey(event.session_id), data.origin);
};

/** A call that is older than every entry of a full list counts as `untrusted`. */
export function findCallOrigin(
  context: ContextReader,
  { id, seq, session_id }: DecisionEvent,
): CallOrigin | undefined {
  const entries = context.get(getOriginsKey(session_id));
  if (entries.length >= contextLimits.entriesPerKey && seq < entries[0]!.seq)
    return { trust: 'untrusted', domains: [] };
  return entries.findLast(({ eventId }) => eventId === id)?.value;
}
