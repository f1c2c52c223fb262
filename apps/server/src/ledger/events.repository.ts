import { Injectable } from '@nestjs/common';
import type { FindOptionsWhere, Repository, SelectQueryBuilder } from 'typeorm';
import { DataSource, In } from 'typeorm';
import { parseJson } from '#common/json';
import type { EventsQuery, EventText, EventView, Page } from '#contract';
import { getRootAgentId } from '#kernel';
import { matchAgentSql, matchScopesSql } from '../platform/database/sql-conditions.js';
import { EventEntity } from './entities.js';

/** A page ends early if its text would exceed this size. */
const maxPageTextBytes = 16 * 1024 * 1024;

/** Must equal the predicate of the partial index `ledger_transitions`. */
const hasTransitions = `strpos(body::text, '"transitions":[{') > 0`;

@Injectable()
export class EventsRepository {
  private readonly events: Repository<EventEntity>;

  constructor(database: DataSource) {
    this.events = database.getRepository(EventEntity);
  }

  findByIds(ids: string[]): Promise<EventView[]> {
    return this.findEvents({ id: In(ids) });
  }

  findReferencing(ids: string[]): Promise<EventView[]> {
    return this.findEvents({ about: In(ids) });
  }

  /** The events of the agent `path` and its sub-agents, restricted to `scopes` if given. */
  async listAgentEvents(
    path: string,
    query: EventsQuery,
    scopes: string[] | null,
  ): Promise<Page<EventView>> {
    const sizes = await this.buildQuery(path, query, scopes)
      .select(['seq', 'coalesce(octet_length(text), 0) AS bytes'])
      .limit(query.limit + 1)
      .getRawMany<{ bytes: number }>();
    const count = countPageRows(sizes, query.limit);
    if (count === 0) return { items: [], next: null };
    const rows = await this.buildQuery(path, query, scopes).limit(count).getMany();
    const items = rows.map(toEventResponse);
    return { items, next: sizes.length > count ? String(items.at(-1)!.seq) : null };
  }

  private async findEvents(where: FindOptionsWhere<EventEntity>): Promise<EventView[]> {
    return (await this.events.find({ where, order: { seq: 'ASC' } })).map(toEventResponse);
  }

  private buildQuery(
    path: string,
    { cursor, order, transitions }: EventsQuery,
    scopes: string[] | null,
  ): SelectQueryBuilder<EventEntity> {
    const root = getRootAgentId(path);
    const events = this.events
      .createQueryBuilder('event')
      .where({ root })
      .orderBy('event.seq', order === 'asc' ? 'ASC' : 'DESC');
    if (cursor !== undefined)
      events.andWhere(`seq ${order === 'asc' ? '>' : '<'} :cursor`, { cursor });
    if (path !== root) events.andWhere(matchAgentSql('agent_id', ':path'), { path });
    if (transitions) events.andWhere(hasTransitions);
    if (scopes) events.andWhere(matchScopesSql('scope', ':scopes'), { scopes });
    return events;
  }
}

export function countPageRows(sizes: { bytes: number }[], limit: number): number {
  let bytes = 0;
  return sizes
    .slice(0, limit)
    .filter((row, n) => (bytes += row.bytes) <= maxPageTextBytes || n === 0).length;
}

const toEventResponse = ({ body, hash, text }: EventEntity): EventView => ({
  ...body,
  hash,
  text: text === null ? null : (parseJson(text) as EventText),
});
