import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Label, Ppm, ReliabilityCounts, TallyKey } from '#kernel';
import { reliabilityWindowSize } from '#kernel';
import { matchScopesSql } from '../platform/database/sql-conditions.js';

type CountsRow = Omit<ReliabilityCounts, keyof TallyKey>;
export type CountedLabel = Label & TallyKey & { count: number };

export interface Detector {
  source: string;
  reliability_ppm: Ppm;
  is_live: boolean;
}

// Per source, the unrevoked key with the highest reliability.
const detectorsSql = `
  SELECT DISTINCT ON (source) source, reliability_ppm, revoked_at IS NULL AS is_live
  FROM keys WHERE role = 'source' ORDER BY source, is_live DESC, reliability_ppm DESC`;

// Only the newest review of a call provides labels. A key's scopes never change.
const labelsSql = `
  ledger review
    LEFT JOIN (SELECT id::text, scopes FROM keys WHERE role = 'reviewer') reviewer
      ON reviewer.id = review.body->'by'->>'key_id',
    json_to_recordset(review.body->'labels')
      AS label(source text, kind text, model text, rule text, confidence_ppm integer, correct boolean)
  WHERE review.type = 'review' AND NOT EXISTS (
    SELECT FROM ledger later
    WHERE later.about = review.about AND later.type = 'review' AND later.seq > review.seq)`;

// Ids are time-ordered, so they order reviews across agents.
const recentCountsSql = `
  SELECT count(*) FILTER (WHERE correct)::integer AS correct, count(*)::integer AS total FROM (
    SELECT correct FROM ${labelsSql} AND source = $1 AND kind = $2 AND model = $3
      AND rule IS NOT DISTINCT FROM $4 AND scopes IS NOT DISTINCT FROM $5
    ORDER BY review.id DESC LIMIT ${reliabilityWindowSize}
  ) newest`;

const labelCountsSql = `
  SELECT json_strip_nulls(to_json(counted)) AS label FROM (
    SELECT source, kind, model, rule, scopes, confidence_ppm, correct, count(*)::integer
    FROM ${labelsSql} AND ${matchScopesSql('review.scope', '$1')}
    GROUP BY 1, 2, 3, 4, 5, 6, 7
  ) counted`;

export const toTallyId = ({ source, kind, model, rule, scopes }: TallyKey): string =>
  JSON.stringify([source, kind, model, rule ?? '', scopes ?? '']);

export const deduplicateTallies = (keys: TallyKey[]): TallyKey[] => [
  ...new Map(keys.map((key) => [toTallyId(key), key])).values(),
];

@Injectable()
export class SourcesRepository {
  constructor(private readonly database: DataSource) {}

  listDetectors(): Promise<Detector[]> {
    return this.database.query(detectorsSql);
  }

  /** Counts and calls `save` under a lock, so that a stale count cannot overwrite a newer one. */
  withRecentCounts(
    keys: TallyKey[],
    save: (counts: ReliabilityCounts[]) => Promise<unknown>,
  ): Promise<unknown> {
    return this.database.transaction('READ COMMITTED', async (manager) => {
      await manager.query(`SELECT pg_advisory_xact_lock(hashtext('standing.tallies'))`);
      const counts: ReliabilityCounts[] = [];
      for (const { source, kind, model, rule, scopes } of keys) {
        const values = [source, kind, model, rule, scopes];
        const [row] = await manager.query<[CountsRow]>(recentCountsSql, values);
        counts.push({ source, kind, model, rule, scopes, ...row });
      }
      return save(counts);
    });
  }

  /** Counts equal labels, restricted to calls in `scopes` if given. */
  async countLabels(scopes: string[] | null): Promise<CountedLabel[]> {
    const rows = await this.database.query<{ label: CountedLabel }[]>(labelCountsSql, [scopes]);
    return rows.map(({ label }) => label);
  }
}
