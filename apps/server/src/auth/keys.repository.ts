import { Injectable } from '@nestjs/common';
import type { Pool } from 'pg';
import { DataSource, MoreThan, type Repository } from 'typeorm';
import type { KeysQuery } from '#contract';
import { createDedicatedPool } from '../platform/database/connection.js';
import { Runtime } from '../platform/runtime.js';
import { ApiKeyCache } from './api-key-cache.repository.js';
import type { Caller } from './caller.js';
import { KeyEntity } from './key.entity.js';

@Injectable()
export class KeysRepository {
  private readonly keys: Repository<KeyEntity>;
  private readonly connection: Pool;
  private readonly cache: ApiKeyCache;

  constructor(runtime: Runtime, database: DataSource) {
    this.keys = database.getRepository(KeyEntity);
    this.connection = createDedicatedPool(runtime);
    this.cache = new ApiKeyCache(this.connection);
  }

  findCaller(hash: string): Promise<Caller | undefined> {
    return this.cache.findCaller(hash);
  }

  async insertKey(key: KeyEntity): Promise<void> {
    await this.keys.insert(key);
  }

  listKeys({ cursor, limit }: KeysQuery): Promise<KeyEntity[]> {
    const where = cursor ? { id: MoreThan(cursor) } : {};
    return this.keys.find({ where, order: { id: 'ASC' }, take: limit + 1 });
  }

  async revokeKey(id: string): Promise<KeyEntity | null> {
    await this.keys.update({ id }, { revoked_at: () => 'coalesce(revoked_at, now())' });
    return this.keys.findOneBy({ id });
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.end();
  }
}
