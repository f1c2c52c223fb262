import { stringify } from 'csv-stringify/sync';
import { formatIsoTime } from '#common/text';
import { describeRestriction, type LedgerEvent } from '#kernel';
import { type LedgerRow, readLedger, type Snapshot } from '#ledger';

/** A spreadsheet cell holds 32,767 characters; longer text may overflow into other cells. */
const maxCellLength = 32_000;

const columns = [
  ...['at', 'id', 'agent_id', 'seq', 'type', 'session_id', 'scope', 'tool', 'verdict', 'reason'],
  ...['action', 'outcome', 'by', 'about', 'policy', 'text', 'hash'],
];
const options = { columns, escape_formulas: true, quoted_string: true, record_delimiter: '\r\n' };

export async function* exportCsv(snapshot: Snapshot): AsyncGenerator<string> {
  yield stringify([], { ...options, header: true, bom: true });
  for await (const rows of readLedger(snapshot, ['body', 'text', 'hash'])) {
    yield stringify(rows.map(toCsvRecord), options);
  }
}

function toCsvRecord({ body, text, hash }: Pick<LedgerRow, 'body' | 'text' | 'hash'>): object {
  const event = JSON.parse(body) as LedgerEvent;
  return Object.assign(event as object, {
    at: formatIsoTime(event.at),
    by: 'by' in event ? event.by.name : null,
    text: text && text.length > maxCellLength ? `${text.slice(0, maxCellLength)} [cut]` : text,
    hash,
    ...(event.type === 'restriction' && {
      scope: event.restriction.scope,
      action: describeRestriction(event.restriction),
    }),
  });
}
