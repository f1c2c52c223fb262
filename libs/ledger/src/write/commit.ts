import { computeDueAt, type GlobalState, computeTrust } from '#kernel';
import { eventColumns, type LedgerRow, separator } from '../chain.js';
import { buildCommitSql, type CommitShape } from './commit-sql.js';
import { type ContextRow, ContextRows } from './context-rows.js';
import type { PendingAppend } from './pending-append.js';
import type { PreparedStatement } from './prepared.js';
import { Projections } from './projections.js';
import { encodeFacts } from '../stored-state.js';

/** The optimistic assumptions of a batch, which the commit statement checks. */
export interface CommitPreconditions {
  globalState: GlobalState;
  /** Idempotency keys assumed to be unused. */
  retryKeys?: string[];
  /** Appends with no events, whose head may be stale. */
  unchanged?: PendingAppend[];
}

const sqlByName = new Map<string, string>();

export function buildCommitStatement(
  appends: PendingAppend[],
  { globalState, retryKeys = [], unchanged = [] }: CommitPreconditions,
): PreparedStatement {
  const rows = appends.flatMap((append) => append.rows);
  const projections = new Projections(appends);
  const { added, removed, removedEventIds } = new ContextRows(appends);
  const shape: CommitShape = {
    retryKeys: retryKeys.length > 0,
    unchanged: unchanged.length > 0,
    events: rows.length > 1 ? 'many' : rows.length > 0 ? 'one' : 'none',
    projections: !projections.isEmpty,
    addsContext: added.length > 0,
    removesContext: removed.length + removedEventIds.length > 0,
  };
  const values: unknown[] = [globalState.version];
  if (shape.retryKeys) values.push(retryKeys.join(separator));
  if (shape.unchanged) values.push(...buildBaseColumns(unchanged));
  if (shape.events !== 'none') values.push(...buildHeadColumns(appends), ...buildRowColumns(rows));
  if (shape.projections) values.push(...projections.toValues());
  if (shape.addsContext) values.push(...buildEntryIdColumns(added), ...buildEntryColumns(added));
  if (shape.removesContext)
    values.push(...buildEntryIdColumns(removed), removedEventIds.join(separator));
  const name = `commit_${Object.values(shape).join('_')}`;
  return { name, text: sqlByName.getOrInsertComputed(name, () => buildCommitSql(shape)), values };
}

const joinColumn = <Item>(items: Item[], getField: (item: Item) => unknown): string =>
  items.map(getField).join(separator);

const buildBaseColumns = (appends: PendingAppend[]): string[] => [
  joinColumn(appends, ({ root }) => root),
  joinColumn(appends, ({ base }) => base.hash),
];

const buildHeadColumns = (appends: PendingAppend[]): string[] => [
  joinColumn(appends, ({ root }) => root),
  joinColumn(appends, ({ state }) => state.version),
  joinColumn(appends, ({ state }) => state.at),
  joinColumn(appends, ({ head }) => head.hash),
  joinColumn(appends, ({ base }) => base.hash),
  joinColumn(appends, ({ base, state }) =>
    state.facts === base.state.facts ? null : JSON.stringify(encodeFacts(state.facts)),
  ),
  joinColumn(appends, ({ state }) => computeTrust(state.facts)),
  joinColumn(appends, ({ state }) => state.facts.breaches.length > 0),
  joinColumn(appends, ({ state }) => computeDueAt(state)),
];

const rowFields = ['root', 'seq', ...eventColumns] as const;

const buildRowColumns = (rows: LedgerRow[]): string[] =>
  rowFields.map((field) => joinColumn(rows, (row) => row[field]));

const buildEntryIdColumns = (rows: ContextRow[]): string[] => [
  joinColumn(rows, ({ root }) => root),
  joinColumn(rows, ({ key }) => key),
  joinColumn(rows, ({ entry }) => entry.seq),
  joinColumn(rows, ({ entry }) => entry.ordinal),
];

const buildEntryColumns = (rows: ContextRow[]): string[] => [
  joinColumn(rows, ({ entry }) => entry.eventId),
  joinColumn(rows, ({ entry }) => entry.at),
  joinColumn(rows, ({ entry }) => entry.expiresAt),
  joinColumn(rows, ({ entry }) => entry.payloadLength),
  joinColumn(rows, ({ entry }) => JSON.stringify(entry.value)),
];
