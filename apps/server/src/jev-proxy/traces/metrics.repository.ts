import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Observation } from '#common/statistics';
import type { RouteCount } from '#jev-proxy/advice';
import type { Caller } from '../../auth/caller.js';
import { chainPrefix, classifyTaskPrefix, type TraceData } from './trace.js';
import { isReadableSql, toReaderValues } from './traces.repository.js';

const eventsPerBatch = 20_000;
export const latencyGrowth = 1.1;

// `seq` has no gaps, so a per-chain cursor misses no event, whatever the commit order.
const aggregateSql = `
  WITH due AS (
    SELECT id AS root, coalesce(seq, 0) AS after, least(version, coalesce(seq, 0) + ${eventsPerBatch}) AS upto,
      version
    FROM agents LEFT JOIN trace_cursors ON root = id
    WHERE id ^@ '${chainPrefix}' AND version > coalesce(seq, 0) AND id <> ALL($1) LIMIT 1
  ), moved AS (
    INSERT INTO trace_cursors SELECT root, upto FROM due
    ON CONFLICT (root) DO UPDATE SET seq = excluded.seq
  ), added AS (
    INSERT INTO trace_tallies AS stored
    SELECT session_id, scope, action, origin,
      ceil(ln(greatest(latency_ms, 0.01)) / ln(${latencyGrowth}::float)),
      count(*), coalesce(sum(input_tokens), 0), coalesce(sum(output_tokens), 0)
    FROM ledger, json_to_record(body->'data')
      AS data (action text, origin text, latency_ms float, input_tokens bigint, output_tokens bigint)
    WHERE root = (SELECT root FROM due) AND seq > (SELECT after FROM due)
      AND seq <= (SELECT upto FROM due) AND type = 'note' AND about IS NULL
    GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT ON CONSTRAINT trace_tallies_pkey DO UPDATE SET calls = stored.calls + excluded.calls,
      input_tokens = stored.input_tokens + excluded.input_tokens,
      output_tokens = stored.output_tokens + excluded.output_tokens
  )
  SELECT root, upto = version AS is_done FROM due`;

const totalsSql = `
  SELECT action, origin, latency_step, sum(calls)::float AS calls,
    sum(input_tokens)::float AS input_tokens, sum(output_tokens)::float AS output_tokens
  FROM trace_tallies WHERE ${isReadableSql('key_id')} GROUP BY 1, 2, 3 ORDER BY latency_step`;

const scoredLabelsSql = `
  SELECT probability AS confidence, correct, count(*)::int AS count FROM (
    SELECT DISTINCT ON (about) body FROM ledger
    WHERE type = 'note' AND about IS NOT NULL AND ${isReadableSql('session_id')}
    ORDER BY about DESC, seq DESC
  ) newest, json_to_record(body->'data') AS data (probability float, correct boolean)
  WHERE correct IS NOT NULL GROUP BY 1, 2`;

export interface TotalsRow extends Pick<TraceData, 'action' | 'origin'> {
  latency_step: number;
  calls: number;
  input_tokens: number;
  output_tokens: number;
}

// The WHERE clause must match the partial index `ledger_classifications`.
const routeCountsSql = `
  SELECT split_part(task, ':', 2) AS error_cost, action = 'proceed' AS proceeded,
    CASE WHEN label.seq IS NOT NULL THEN coalesce(label.correct, false) END AS agreed,
    count(*)::integer
  FROM ledger trace CROSS JOIN json_to_record(trace.body->'data') AS data (task text, action text)
  LEFT JOIN LATERAL (
    SELECT seq, (body->'data'->>'correct')::boolean AS correct FROM ledger
    WHERE type = 'note' AND about = trace.id ORDER BY seq DESC LIMIT 1
  ) label ON true
  WHERE type = 'note' AND about IS NULL AND ${isReadableSql('session_id')}
    AND trace.body->'data'->>'task' ^@ '${classifyTaskPrefix}'
  GROUP BY 1, 2, 3`;

@Injectable()
export class MetricsRepository {
  constructor(private readonly database: DataSource) {}

  readTotals(caller: Caller): Promise<TotalsRow[]> {
    return this.database.query(totalsSql, toReaderValues(caller));
  }

  countScoredLabels(caller: Caller): Promise<Required<Observation>[]> {
    return this.database.query(scoredLabelsSql, toReaderValues(caller));
  }

  countRoutes(caller: Caller): Promise<RouteCount[]> {
    return this.database.query(routeCountsSql, toReaderValues(caller));
  }

  /** Each chain is processed to its end only once, so that this terminates under steady traffic. */
  async aggregateTraces(): Promise<void> {
    const done: string[] = [];
    for (;;) {
      const [step] = await this.database.transaction(async (manager) => {
        await manager.query(`SELECT pg_advisory_xact_lock(hashtextextended('standing.tally', 0))`);
        return manager.query<{ root: string; is_done: boolean }[]>(aggregateSql, [done]);
      });
      if (!step) return;
      if (step.is_done) done.push(step.root);
    }
  }
}
