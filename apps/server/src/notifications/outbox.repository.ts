import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { writeInChunks } from '../platform/database/chunks.js';
import { isDuplicateSql, selectNotificationsSql } from './notifications.repository.js';
import type { NotificationRow } from './notifications.responses.js';

const isUnsentSql = `send_at IS NOT NULL AND type IN ('suspended', 'review_waiting', 'reliability_changed')`;
const maxDueRows = 200;

/** One attempt to send a notification. */
export interface Delivery {
  seq: string;
  attempts: number;
}

/** Undelivered webhook messages. They are stored in PostgreSQL, so that they survive a lost queue. */
@Injectable()
export class OutboxRepository {
  constructor(private readonly database: DataSource) {}

  async disableWebhook(now: number): Promise<void> {
    await this.database.query('UPDATE webhook SET off_since = $1 WHERE off_since IS NULL', [now]);
  }

  /** Drops messages created while the webhook was disabled. Earlier ones are still delivered. */
  async enableWebhook(): Promise<void> {
    const where = `${isUnsentSql} AND at >= (SELECT off_since FROM webhook)`;
    await writeInChunks(this.database, { table: 'notices', set: 'send_at = NULL', where });
    // Rows added since the chunked update are dropped in the statement that clears `off_since`.
    await this.database.query(
      `WITH was AS (SELECT off_since FROM webhook WHERE off_since IS NOT NULL FOR UPDATE),
         turned AS (UPDATE webhook SET off_since = NULL FROM was)
       UPDATE notices SET send_at = NULL FROM was WHERE ${isUnsentSql} AND at >= was.off_since`,
    );
  }

  /** Also clears `off_since`, which a replica started without the webhook may have set. */
  findDueDeliveries(now: number): Promise<Delivery[]> {
    return this.database.query(
      `WITH turned AS (UPDATE webhook SET off_since = NULL WHERE off_since IS NOT NULL)
       SELECT seq::text, attempts FROM notices WHERE ${isUnsentSql} AND send_at <= $1
       ORDER BY send_at, notices.seq LIMIT ${maxDueRows}`,
      [now],
    );
  }

  /** Only one replica wins each attempt. If it crashes, the message is due again at `until`. */
  async claimDelivery(delivery: Delivery, until: number): Promise<NotificationRow | undefined> {
    const [row] = await this.database.query<NotificationRow[]>(
      `WITH claimed AS (
         UPDATE notices notice
         SET attempts = attempts + 1, send_at = CASE WHEN NOT ${isDuplicateSql} THEN $3::bigint END
         WHERE seq = $1 AND attempts = $2 AND send_at IS NOT NULL RETURNING *
       ) ${selectNotificationsSql('claimed')} WHERE send_at IS NOT NULL`,
      [delivery.seq, delivery.attempts, until],
    );
    return row;
  }

  /** A null `sendAt` marks the message as delivered. */
  async scheduleDelivery(seq: string, sendAt: number | null): Promise<void> {
    const sql = 'UPDATE notices SET send_at = $2 WHERE seq = $1 AND send_at IS NOT NULL';
    await this.database.query(sql, [seq, sendAt]);
  }
}
