import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Actor, formatPolicyLabel, type Policy, systemChainId } from '#kernel';
import { encodePolicy, type PolicyDocument } from '#policy';

export interface StoredPolicy {
  /** The policy digest. */
  id: string;
  label: string;
  source: string;
  /** The resolved policy, with the defaults of the release that stored it. */
  document: PolicyDocument;
  first_used_at: Date;
  last_switch: { at: number; by: Actor } | null;
}

const selectPoliciesSql = `
  SELECT digest AS id, label, source, document, first_used_at, last_switch FROM policies
  LEFT JOIN (
    SELECT DISTINCT ON (1) body->>'digest' AS digest, body AS last_switch FROM ledger
    WHERE root = '${systemChainId}' AND type = 'policy' ORDER BY 1, seq DESC
  ) switches USING (digest)`;

const pageSql = `${selectPoliciesSql}
  WHERE $1::text IS NULL
    OR (first_used_at, digest) < (SELECT first_used_at, digest FROM policies WHERE digest = $1)
  ORDER BY first_used_at DESC, digest DESC LIMIT $2`;

const byNameSql = `${selectPoliciesSql} WHERE $1 IN (label, digest) ORDER BY first_used_at`;

const lockLabelSql = `SELECT pg_advisory_xact_lock(hashtextextended('standing.policy:' || $1, 0))`;

const insertIfLabelFreeSql = `
  INSERT INTO policies (digest, label, document, source) SELECT $1, $2, $3, $4
  WHERE NOT EXISTS (SELECT FROM policies WHERE label = $2)
  ON CONFLICT DO NOTHING`;

@Injectable()
export class PoliciesRepository {
  constructor(private readonly database: DataSource) {}

  /** Newest first. */
  listPolicies(cursor: string | undefined, count: number): Promise<StoredPolicy[]> {
    return this.database.query(pageSql, [cursor, count]);
  }

  findByName(labelOrDigest: string): Promise<StoredPolicy[]> {
    return this.database.query(byNameSql, [labelOrDigest]);
  }

  /** Uses an advisory lock, not a unique index, because `STANDING_POLICY` may reuse a label. */
  insertIfLabelFree(policy: Policy, source: string): Promise<void> {
    const label = formatPolicyLabel(policy);
    const values = [policy.digest, label, JSON.stringify(encodePolicy(policy)), source];
    return this.database.transaction(async (transaction) => {
      await transaction.query(lockLabelSql, [label]);
      await transaction.query(insertIfLabelFreeSql, values);
    });
  }
}
