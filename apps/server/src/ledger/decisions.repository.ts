import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { recordId } from '#contract';
import type { DecisionBody, DecisionEvent, EvidenceBody, LedgerEvent } from '#kernel';
import { type Caller, canAccessScope, canActAsAgent } from '../auth/caller.js';
import { HttpError } from '../platform/http/http-error.js';
import { matchScopesSql } from '../platform/database/sql-conditions.js';
import { computeRetryKey } from './digests.service.js';

type OpeningEvent = LedgerEvent<DecisionBody | EvidenceBody>;

const openingEventSql = `
  SELECT body FROM ledger WHERE id = $1 AND type IN ('decision', 'evidence') AND about IS NULL`;
const byIdSql = `SELECT body FROM ledger WHERE id = $1 AND type = 'decision'`;
const byRetryKeySql = `SELECT body FROM ledger WHERE retry_key = $1 ORDER BY seq DESC LIMIT 1`;

// `agent_scopes` covers the chain up to its `seq`, archived events included.
const hasCalledSql = `
  SELECT EXISTS (
    SELECT FROM (
      SELECT unnest(called_in) AS scope FROM agent_scopes WHERE root = $1
      UNION ALL
      SELECT scope FROM ledger WHERE root = $1 AND type = 'decision'
        AND seq > coalesce((SELECT seq FROM agent_scopes WHERE root = $1), 0)
    ) called WHERE ${matchScopesSql('scope', '$2')}
  ) AS has_called`;

/** Loads decisions without their text. One that `caller` may not read is reported as not found. */
@Injectable()
export class DecisionsRepository {
  constructor(private readonly database: DataSource) {}

  getById(caller: Caller, id: string): Promise<DecisionEvent> {
    return this.requireEvent(caller, byIdSql, id);
  }

  /** The first event of a review case: a decision, or evidence with no `decision_id`. */
  getOpeningEvent(caller: Caller, id: string): Promise<OpeningEvent> {
    return this.requireEvent(caller, openingEventSql, id);
  }

  /** `idParts` is the agent id, the session id and the call id. */
  async getByCallId(caller: Caller, idParts: [string, string, string]): Promise<DecisionEvent> {
    const key = computeRetryKey(['call', ...idParts]);
    const found = await this.findEvent<DecisionEvent>(caller, byRetryKeySql, key);
    if (!found) throw new HttpError(404, 'call_id: no call that this key may read has this id.');
    return found;
  }

  /** Whether the root agent has made a call in one of `scopes`, or in any scope if it is null. */
  async hasCalledIn(root: string, scopes: string[] | null): Promise<boolean> {
    const [row] = await this.database.query<[{ has_called: boolean }]>(hasCalledSql, [
      root,
      scopes,
    ]);
    return row.has_called;
  }

  /** A violation affects its agent in every scope, so a bound key acts only on its scopes' agents. */
  async requireAgentInScopes({ scopes }: Caller, root: string): Promise<void> {
    if (!scopes || (await this.hasCalledIn(root, scopes))) return;
    throw new HttpError(
      403,
      `agent_id: ${root} has made no call in ${scopes.join(', ')}, to which this key is bound.`,
    );
  }

  private async requireEvent<Found extends OpeningEvent>(
    caller: Caller,
    sql: string,
    id: string,
  ): Promise<Found> {
    const found = recordId.safeParse(id).success && (await this.findEvent<Found>(caller, sql, id));
    if (!found) throw new HttpError(404, `There is no decision ${id} that this key may read.`);
    return found;
  }

  private async findEvent<Found extends OpeningEvent>(
    caller: Caller,
    sql: string,
    value: string,
  ): Promise<Found | undefined> {
    const [{ body } = {}] = await this.database.query<{ body?: Found }[]>(sql, [value]);
    if (!body || !canActAsAgent(caller, body.agent_id)) return undefined;
    return canAccessScope(caller, body.scope) ? body : undefined;
  }
}
