import { z } from 'zod';
import { type LedgerEvent, verdicts } from '#kernel';
import { agentId, identifier, pageSize, nonEmptyText, recordId, timestamp } from './fields.js';
import { limits } from './limits.js';

export const checkpoint = z.object({
  number: z.int(),
  at: timestamp,
  events: z.int(),
  heads_digest: z.string(),
  public_key: z.string().describe('Ed25519, in hex'),
  signature: z.string(),
});

const faults = z
  .array(z.object({ agent_id: z.string().nullable(), seq: z.int().nullable(), fault: z.string() }))
  .describe('The first fault of up to 100 chains. One in a checkpoint or a policy names no agent');

export const verification = z.object({
  whole: z.boolean(),
  agents: z.int(),
  events: z.int(),
  events_archived: z.int().describe('Earlier events, for which signed bases stand'),
  checkpoint: checkpoint.nullable(),
  events_after_checkpoint: z.int().describe('Events that no signature covers yet'),
  faults,
});
export type Verification = z.infer<typeof verification>;

export const signing = z.object({
  checkpoint: checkpoint.nullable().describe('Null if the last checkpoint could not be trusted'),
  faults,
});
export type Signing = z.infer<typeof signing>;

export const erasureRequest = z.strictObject({
  event_id: recordId,
  reason: nonEmptyText.max(limits.noteCharacters).nullish(),
});
export type ErasureRequest = z.infer<typeof erasureRequest>;

export const erasureReply = z.object({ id: z.string(), event_id: z.string() });
export type ErasureReply = z.infer<typeof erasureReply>;

const eventTypes = Object.keys({
  ...{ decision: 0, instruction: 0, evidence: 0, outcome: 0, review: 0, delegation: 0 },
  ...{ override: 0, repair: 0, hold_expiry: 0, lapse: 0, clock_reset: 0, erasure: 0, note: 0 },
  ...{ policy: 0, reliability: 0, shadow: 0, grant: 0, grant_end: 0 },
  ...{ restriction: 0, restriction_end: 0, partial_approval: 0 },
  ...{ project_change: 0, project_acceptance: 0 },
} satisfies Record<LedgerEvent['type'], 0>) as LedgerEvent['type'][];

const timestampOrDate = z.union([timestamp, z.iso.date()], {
  error: 'expected a time such as 2027-01-31T09:00:00Z, or a date',
});

export const ledgerQuery = z.object({
  cursor: recordId.optional(),
  limit: pageSize,
  agent_id: agentId.optional(),
  scope: identifier.optional(),
  type: z.enum(eventTypes).optional(),
  verdict: z.enum(verdicts).optional(),
  since: timestampOrDate.optional().describe('At or after this time'),
  until: timestampOrDate.optional().describe('Before this time'),
});
export type LedgerQuery = z.infer<typeof ledgerQuery>;

export const exportQuery = z.object({ format: z.enum(['jsonl', 'csv']).default('jsonl') });
export type ExportQuery = z.infer<typeof exportQuery>;

export const archiveRequest = z.strictObject({
  before: timestampOrDate,
  dry_run: z.boolean().nullish(),
});
export type ArchiveRequest = z.infer<typeof archiveRequest>;

export const archiveReply = z.object({
  dry_run: z.boolean(),
  folder: z.string().describe('On the replica that answered'),
  chains: z.int(),
  events: z.int().describe('Written to files, or in a dry run due to be'),
  rows_removed: z.int(),
  files: z.int(),
  faults: faults.describe('If the ledger has any, nothing is archived'),
});
export type ArchiveReply = z.infer<typeof archiveReply>;
