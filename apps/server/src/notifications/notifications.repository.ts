import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { NoticePage } from '#contract';
import { writeInChunks } from '../platform/database/chunks.js';
import { matchScopesSql } from '../platform/database/sql-conditions.js';
import { HttpError } from '../platform/http/http-error.js';
import { type FeedPosition, formatCursor, isAfter, parseCursor } from './feed-position.js';
import { type NotificationRow, toNotification } from './notifications.responses.js';

/** Every transaction with a lower id has ended, so no new row can appear below it. */
const xminSql = 'pg_snapshot_xmin(pg_current_snapshot())';
const xmaxSql = 'pg_snapshot_xmax(pg_current_snapshot())';
const cursorSql = `notice.transaction_id || '-' || notice.seq`;

/** A breach writes both `suspended` and `review_waiting`. Only the first is delivered. */
export const isDuplicateSql = `(notice.type = 'review_waiting' AND EXISTS (
  SELECT FROM notices twin WHERE twin.transaction_id = notice.transaction_id
    AND twin.event_id = notice.event_id AND twin.type = 'suspended'))`;

/** A `reliability_changed` notice has a scope pattern, which may cover a key's narrower scopes. */
const isVisibleSql = (scopes: string): string => `(${matchScopesSql('notice.scope', scopes)}
  OR (notice.type = 'reliability_changed' AND EXISTS (
    SELECT FROM unnest(${scopes}::text[]) bound WHERE ${matchScopesSql('bound', 'ARRAY[notice.scope]')})))`;

/** Selects `NotificationRow`s from the table or CTE `source`, omitting text over 16 KiB. */
export const selectNotificationsSql = (source: string): string => `
  SELECT notice.*, ${cursorSql} AS cursor, event.body AS event, subject.body AS subject,
    CASE WHEN subject.type = 'decision' AND octet_length(subject.text) <= 16384
      THEN subject.text END AS text
  FROM ${source} notice
    JOIN ledger event ON event.id = notice.event_id
    JOIN ledger subject ON subject.id = notice.about`;

@Injectable()
export class NotificationsRepository {
  constructor(private readonly database: DataSource) {}

  async listAfter(
    after: FeedPosition | undefined,
    limit: number,
    scopes: string[] | null,
  ): Promise<NoticePage> {
    const [bounds] = await this.database.query<[{ settled: string; last: string }]>(
      `SELECT ${xminSql} || '-0' AS settled, ${xmaxSql} || '-0' AS last`,
    );
    if (after && isAfter(after, parseCursor(bounds.last))) {
      throw new HttpError(409, 'cursor: it comes from another database. Start again without one.');
    }
    const settled = parseCursor(bounds.settled);
    if (!after) return { items: [], next: bounds.settled };
    if (!isAfter(settled, after)) return { items: [], next: formatCursor(after) };
    const rows = await this.database.query<NotificationRow[]>(
      `${selectNotificationsSql('notices')}
       WHERE (notice.transaction_id, notice.seq) > ($1::xid8, $2) AND notice.transaction_id < $3
         AND NOT ${isDuplicateSql} AND ${isVisibleSql('$4')}
       ORDER BY notice.transaction_id, notice.seq LIMIT $5`,
      [after.transaction, after.seq, settled.transaction, scopes, limit],
    );
    const next = rows.length === limit ? rows.at(-1)!.cursor : bounds.settled;
    return { items: rows.map(toNotification), next };
  }

  async getLatestPosition(): Promise<FeedPosition> {
    const [row] = await this.database.query<{ cursor: string }[]>(
      `SELECT ${cursorSql} AS cursor FROM notices notice WHERE transaction_id < ${xminSql}
       ORDER BY transaction_id DESC, seq DESC LIMIT 1`,
    );
    return parseCursor(row?.cursor ?? '0-0');
  }

  /** A restored dump has another server's transaction ids, which would be delivered again as new. */
  async resetFutureTransactionIds(): Promise<void> {
    const where = `transaction_id >= ${xmaxSql}`;
    await writeInChunks(this.database, { table: 'notices', set: `transaction_id = '1'`, where });
  }

  async deleteBefore(cutoffMs: number): Promise<void> {
    await writeInChunks(this.database, { table: 'notices', where: 'at < $1', values: [cutoffMs] });
  }
}
