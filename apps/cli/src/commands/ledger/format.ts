import { escapeInvisible, formatIsoTime } from '#common/text';
import type { EventView, Page, Signing, Verification } from '#contract';
import { formatList, formatTable } from '../../output.js';

function formatValidLedger(result: Verification): string {
  const { agents, events, checkpoint, events_after_checkpoint: unsignedCount } = result;
  if ('archive' in result && result.archive)
    return `The archive is whole: ${events} events of ${agents} agents.`;
  const archived =
    result.events_archived > 0
      ? `\nSigned bases stand for ${result.events_archived} archived events.`
      : '';
  const signed = checkpoint
    ? `Checkpoint ${checkpoint.number} was signed at ${escapeInvisible(checkpoint.at)}. Events newer than it: ${unsignedCount}.`
    : 'No checkpoint has been signed with this key yet, so a rewrite would not show.';
  return `The ledger is whole: ${events} events of ${agents} agents replay to the stored relations.${archived}\n${signed}`;
}

export const formatIntegrityErrors = ({ faults }: Pick<Signing, 'faults'>): string => {
  const rows = faults.map(({ agent_id, seq, fault }) => [agent_id ?? '-', seq ?? '-', fault]);
  return formatTable(['AGENT', 'EVENT', 'FIRST FAULT'], rows);
};

export function formatVerification(result: Verification, publicKey?: string): string {
  if (!result.whole) return `The ledger is not whole.\n\n${formatIntegrityErrors(result)}`;
  if (!('public_key' in result) || publicKey) return formatValidLedger(result);
  return `${formatValidLedger(result)}\nThe file names its own key, ${String(result.public_key)}.
To prove whose ledger it is, give --public-key a key that you got another way.`;
}

export function formatSigning(signing: Signing): string {
  const { checkpoint, faults } = signing;
  if (!checkpoint) return `Nothing was signed.\n\n${formatIntegrityErrors(signing)}`;
  const summary = `Checkpoint ${checkpoint.number} covers ${checkpoint.events} events.\nPublic key: ${checkpoint.public_key}`;
  if (faults.length === 0) return summary;
  return `${summary}\n\nThese chains keep their last signed heads:\n${formatIntegrityErrors(signing)}`;
}

export function formatEventPage({ items, next }: Page<EventView>): string {
  if (items.length === 0) return 'No event matches.';
  const table = formatList(items, ['TIME', 'ID', 'AGENT', 'SCOPE', 'TYPE', 'VERDICT'], (event) => [
    formatIsoTime(event.at),
    event.id,
    event.agent_id,
    ('scope' in event && event.scope) || '',
    event.type,
    'verdict' in event ? event.verdict : '',
  ]);
  return next ? `${table}\n\nFor older events, add --cursor ${next}` : table;
}
