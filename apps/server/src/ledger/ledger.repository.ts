import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { formatPolicyLabel, type Policy, systemChainId } from '#kernel';
import { encodePolicy } from '#policy';

const overriddenSourceSql = `
  WITH switches AS (
    SELECT seq, body->>'digest' AS digest, body->>'from_settings' IS NOT NULL AS is_from_settings
    FROM ledger WHERE root = '${systemChainId}' AND type = 'policy'
  )
  SELECT source FROM (SELECT * FROM switches WHERE is_from_settings ORDER BY seq DESC LIMIT 1) configured
  JOIN policies USING (digest)
  WHERE seq < (SELECT max(seq) FROM switches)`;

/** The rows that every replica needs before it writes events. The first insert wins. */
@Injectable()
export class LedgerRepository {
  constructor(private readonly database: DataSource) {}

  /** Call before recording an event that references `policy`. */
  async storePolicy(policy: Policy, source: string): Promise<void> {
    const document = JSON.stringify(encodePolicy(policy));
    await this.database.query(
      'INSERT INTO policies (digest, label, document, source) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING',
      [policy.digest, formatPolicyLabel(policy), document, source],
    );
  }

  /** The YAML that `STANDING_POLICY` last applied, if an admin has switched the policy since. */
  async findOverriddenSource(): Promise<string | undefined> {
    return (await this.database.query<{ source: string }[]>(overriddenSourceSql))[0]?.source;
  }

  async getOrCreateSecret(name: string, candidate: string): Promise<string> {
    const insertSql = 'INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING';
    await this.database.query(insertSql, [name, candidate]);
    const selectSql = 'SELECT value FROM secrets WHERE name = $1';
    return (await this.database.query<[{ value: string }]>(selectSql, [name]))[0].value;
  }
}
