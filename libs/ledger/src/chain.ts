import { hash } from 'node:crypto';
import { type EvidenceBody, type LedgerEvent, getRootAgentId } from '#kernel';
import type { SaltedPayload } from '#engine';

/** The previous hash of each chain's first event. */
export const genesisHash = '';

/** Occurs in no stored column: JSON escapes it, and identifiers may not contain it. */
export const separator = '\x1f';

export const computeEventHash = (previous: string, digest: string | null, body: string): string =>
  hash('sha256', `${previous}\n${digest ?? ''}\n${body}`);

/** The event fields that are also stored as columns, for queries. */
export interface EventColumns {
  root: string;
  seq: number;
  id: string;
  type: string;
  agent_id: string;
  session_id: string | null;
  scope: string | null;
  about: string | null;
  retry_key: string | null;
}

export interface LedgerRow extends EventColumns {
  body: string;
  text: string | null;
  salt: string | null;
  text_digest: string | null;
  hash: string;
}

/** The columns of a `LedgerRow` after its primary key, in table order. */
export const eventColumns = [
  ...(['id', 'type', 'agent_id', 'session_id', 'scope', 'about', 'retry_key'] as const),
  ...(['body', 'text', 'salt', 'text_digest', 'hash'] as const),
];

export function extractColumns(event: LedgerEvent): EventColumns {
  // `EvidenceBody` has every optional column.
  const fields = event as Partial<EvidenceBody>;
  return {
    root: getRootAgentId(event.agent_id),
    seq: event.seq,
    id: event.id,
    type: event.type,
    agent_id: event.agent_id,
    session_id: fields.session_id ?? null,
    scope: fields.scope ?? null,
    about: fields.about ?? null,
    retry_key: fields.retry?.key ?? null,
  };
}

export function toLedgerRow(
  event: LedgerEvent,
  payload: SaltedPayload | undefined,
  previousHash: string,
): LedgerRow {
  const body = JSON.stringify(event);
  const textDigest = payload?.digest ?? null;
  const columns = extractColumns(event);
  if (`${columns.agent_id}${columns.session_id}${columns.scope}`.includes(separator)) {
    throw new Error(`agent_id, session_id and scope must not contain U+001F (event ${event.id}).`);
  }
  return Object.assign(columns, {
    body,
    text: payload?.text ?? null,
    salt: payload?.salt ?? null,
    text_digest: textDigest,
    hash: computeEventHash(previousHash, textDigest, body),
  });
}
