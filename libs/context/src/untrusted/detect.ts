import { isTrustedHost } from '#guard';
import type { Detector } from '../call.js';
import { createPromptMatcher } from '../flow/prompts.js';
import { loadSourceIndex } from './store.js';

const phrases = { send: 'sends data to', run: 'runs or installs code from' } as const;

/** Asks before a call trusts a source that only untrusted content named. */
export const detectUntrustedSource: Detector = ({ call, facts, context, policy }) => {
  const { sourceUses } = facts.flow;
  if (sourceUses.length === 0) return [];
  const { causes, overflowCause } = loadSourceIndex(context, call.session_id, 'untrusted');
  const own = loadSourceIndex(context, call.session_id, 'own').causes;
  const isNamedByUser = createPromptMatcher(context, call.session_id);
  for (const { action, source, digest, link = '' } of sourceUses) {
    const cause = causes.get(digest) ?? overflowCause;
    if (!cause || own.has(digest) || causes.has(link)) continue;
    if (isTrustedHost(source.split('/')[0]!, policy.guard.trusted_hosts) || isNamedByUser(source))
      continue;
    // The source is not quoted, because a host name may contain a secret.
    const detail = `It ${phrases[action]} a source that only untrusted content named, in the result of an earlier call (${cause}).`;
    return [{ kind: 'exfiltration', rule: `untrusted.${action}`, cause, confidence: 0.8, detail }];
  }
  return [];
};
