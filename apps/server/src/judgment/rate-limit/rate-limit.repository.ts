import type { Pool } from 'pg';
import { backoffWindowMs } from '#jev';
import { newId } from '#ledger';

/** A replica with no heartbeat for this long gets no share of the rate limit. */
const heartbeatTtlMs = 3_000;

const heartbeatSql = `
  WITH posted AS (
    INSERT INTO jev_users VALUES ($1, now(), now() + $2 * interval '1 ms')
    ON CONFLICT (replica) DO UPDATE SET seen_at = now(), paused_until = excluded.paused_until
  ), swept AS (
    DELETE FROM jev_users WHERE replica IN (
      SELECT replica FROM jev_users WHERE replica <> $1 AND seen_at < now() - interval '1 hour'
      FOR UPDATE SKIP LOCKED)
  )
  SELECT count(*) FILTER (WHERE seen_at > now() - interval '${heartbeatTtlMs} ms')::integer,
    coalesce(extract(epoch FROM max(paused_until) - now()) * 1000, -${backoffWindowMs})::float8
  FROM jev_users WHERE replica <> $1`;

/** Shares heartbeats and 429 back-off between replicas, as durations, so clock skew is harmless. */
export class RateLimitRepository {
  private readonly replicaId = newId();

  constructor(private readonly pool: Pool) {}

  /** Returns the number of other active replicas, and their longest remaining back-off. */
  async publishHeartbeat(remainingMs: number): Promise<[others: number, remainingMs: number]> {
    const query = { name: 'heartbeat', text: heartbeatSql, rowMode: 'array' as const };
    const values = [this.replicaId, Math.floor(remainingMs)];
    return (await this.pool.query<[number, number]>(query, values)).rows[0]!;
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
