import { listPromptSecrets, listTextCandidates, parsePrompt } from '#context';
import { getRootAgentId, type InstructionBody } from '#kernel';
import { redactPrompt } from '#redaction';
import { createDigester } from './keyed-digest.js';
import { createSaltedPayload, type SaltedPayload } from './salted-payload.js';

/** Stateless, so it can run on any thread. */
export function createInstructionPayload(task: string, digestKey?: string): SaltedPayload {
  const computeDigest = createDigester(digestKey);
  const secrets = listPromptSecrets(task, computeDigest);
  const stored = { task: redactPrompt(task), secrets };
  const data = { ...stored, statements: parsePrompt(stored.task) };
  const candidates = listTextCandidates(stored.task, computeDigest);
  return { ...createSaltedPayload(stored), data, candidates };
}

type Author = InstructionBody['author'];

/** A sub-agent's task is written by its parent, not by the user, so it can only narrow the work. */
export const getInstructionAuthor = (
  agentId: string,
  claimed: Author | null | undefined,
): Author => (agentId === getRootAgentId(agentId) ? (claimed ?? 'user') : 'agent');
