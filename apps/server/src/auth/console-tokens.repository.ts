import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { hashSecret } from './secret.js';

type TokenKind = 'link' | 'session';
type TokenRow = { key_hash: string };

const ttlSeconds: Record<TokenKind, number> = { link: 300, session: 12 * 3_600 };

const issueSql = `
  WITH swept AS (
    DELETE FROM console_passes WHERE hash IN (
      SELECT hash FROM console_passes WHERE expires_at <= now() FOR UPDATE SKIP LOCKED
    )
  )
  INSERT INTO console_passes VALUES ($1, $2, $3, now() + make_interval(secs => $4))
  RETURNING expires_at`;

const unexpiredCondition = 'hash = $1 AND kind = $2 AND expires_at > now()';
const findSql = `SELECT key_hash FROM console_passes WHERE ${unexpiredCondition}`;
const consumeSql = `
  WITH spent AS (DELETE FROM console_passes WHERE ${unexpiredCondition} RETURNING key_hash) SELECT * FROM spent`;

/** The console's sign-in and session tokens. Each maps to the hash of an API key until it expires. */
@Injectable()
export class ConsoleTokensRepository {
  constructor(private readonly database: DataSource) {}

  /** Returns the expiry time. */
  async issueToken(kind: TokenKind, secret: string, keyHash: string): Promise<Date> {
    const values = [hashSecret(secret), kind, keyHash, ttlSeconds[kind]];
    return (await this.database.query<[{ expires_at: Date }]>(issueSql, values))[0].expires_at;
  }

  async findKeyHash(kind: TokenKind, secret: string): Promise<string | undefined> {
    const [row] = await this.database.query<TokenRow[]>(findSql, [hashSecret(secret), kind]);
    return row?.key_hash;
  }

  /** Deletes the token and returns its key hash. Only one concurrent caller succeeds. */
  async consumeToken(kind: TokenKind, secret: string): Promise<string | undefined> {
    const [row] = await this.database.query<TokenRow[]>(consumeSql, [hashSecret(secret), kind]);
    return row?.key_hash;
  }
}
