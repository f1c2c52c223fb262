import { Injectable } from '@nestjs/common';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import type { EventView, LedgerQuery, Page } from '#contract';
import { getRootAgentId } from '#kernel';
import { EventEntity } from '../ledger/entities.js';
import { countPageRows, EventsRepository } from '../ledger/events.repository.js';
import { matchAgentSql, matchScopesSql } from '../platform/database/sql-conditions.js';

/** The most events that one request scans, so that filters need no indexes. */
const maxScannedEvents = 20_000;
/** Tolerance between an id's timestamp (request arrival) and the event's time (commit). */
const idToleranceMs = { before: 120_000, after: 2_000 };

type ErasureTarget = { agent_id: string; text_digest: string | null };
type EventQuery = SelectQueryBuilder<EventEntity>;

/** The lowest UUIDv7 with the timestamp `ms`. */
const getMinUuid = (ms: number): string =>
  Math.max(0, ms).toString(16).padStart(12, '0').padEnd(32, '0');

@Injectable()
export class SearchRepository {
  constructor(
    private readonly database: DataSource,
    private readonly events: EventsRepository,
  ) {}

  async searchEvents(query: LedgerQuery, scopes: string[] | null): Promise<Page<EventView>> {
    const order = query.agent_id ? 'seq' : 'id';
    const last = await this.buildRangeQuery(query)
      .select(['id', 'seq'])
      .offset(maxScannedEvents - 1)
      .limit(1)
      .getRawOne<{ id: string; seq: number }>();
    const scanned = this.buildRangeQuery(query);
    if (last) scanned.andWhere(`${order} >= :last`, { last: last[order] });
    const found = await applyFilters(scanned, query, scopes)
      .select(['id', 'coalesce(octet_length(text), 0) AS bytes'])
      .limit(query.limit + 1)
      .getRawMany<{ id: string; bytes: number }>();
    const ids = found.slice(0, countPageRows(found, query.limit)).map(({ id }) => id);
    const views = new Map((await this.events.findByIds(ids)).map((event) => [event.id, event]));
    return {
      items: ids.flatMap((id) => views.get(id) ?? []),
      next: found.length > ids.length ? ids.at(-1)! : (last?.id ?? null),
    };
  }

  async findErasureTarget(id: string): Promise<ErasureTarget | undefined> {
    const sql = 'SELECT agent_id, text_digest FROM ledger WHERE id = $1';
    return (await this.database.query<ErasureTarget[]>(sql, [id]))[0];
  }

  /** Applies the indexed conditions: one agent's chain, or else a range of time-ordered ids. */
  private buildRangeQuery({ agent_id, cursor, since, until }: LedgerQuery): EventQuery {
    const events = this.database.getRepository(EventEntity).createQueryBuilder('event');
    if (agent_id) {
      events.where({ root: getRootAgentId(agent_id) }).orderBy('seq', 'DESC');
      const condition = 'seq < (SELECT seq FROM ledger WHERE id = :cursor)';
      return cursor ? events.andWhere(condition, { cursor }) : events;
    }
    if (cursor) events.andWhere('id < :cursor', { cursor });
    const { before, after } = idToleranceMs;
    if (since) events.andWhere('id >= :from', { from: getMinUuid(Date.parse(since) - before) });
    if (until) events.andWhere('id < :to', { to: getMinUuid(Date.parse(until) + after) });
    return events.orderBy('id', 'DESC');
  }
}

function applyFilters(events: EventQuery, query: LedgerQuery, scopes: string[] | null): EventQuery {
  const { agent_id, scope, type, verdict, since, until } = query;
  if (agent_id) events.andWhere(matchAgentSql('agent_id', ':agent_id'), { agent_id });
  if (scope) events.andWhere(matchScopesSql('scope', ':filter'), { filter: [scope] });
  if (scopes) events.andWhere(matchScopesSql('scope', ':scopes'), { scopes });
  if (type) events.andWhere('type = :type', { type });
  if (verdict) {
    // The LIKE test avoids parsing the JSON of most rows.
    const condition = `CASE WHEN body::text LIKE :field THEN body->>'verdict' = :verdict END`;
    events.andWhere(condition, { verdict, field: `%"verdict":"${verdict}"%` });
  }
  if (since) events.andWhere(`(body->>'at')::bigint >= :since`, { since: Date.parse(since) });
  if (until) events.andWhere(`(body->>'at')::bigint < :until`, { until: Date.parse(until) });
  return events;
}
