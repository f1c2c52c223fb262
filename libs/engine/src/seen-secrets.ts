import { type Candidates, type ContextReader, createSecretRemover, parsePrompt } from '#context';
import { mapPayloadStrings, type SaltedPayload } from './salted-payload.js';

/** `payload` without the secrets that its session saw, in the form to store or to judge. */
export function removeSeenSecrets(
  context: ContextReader,
  sessionId: string,
  payload: SaltedPayload,
  source: { readonly candidates?: Candidates } | undefined,
): SaltedPayload {
  const removeSecrets =
    source && createSecretRemover(context, sessionId, source, payload.data?.secrets);
  if (!removeSecrets) return payload;
  const redacted = mapPayloadStrings(payload, removeSecrets);
  // A statement holds offsets into the task, which the removal has shifted.
  if (redacted.data?.task) redacted.data.statements = parsePrompt(redacted.data.task);
  return redacted;
}
