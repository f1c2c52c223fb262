import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { writeInChunks } from '../platform/database/chunks.js';

@Injectable()
export class ContextRepository {
  constructor(private readonly database: DataSource) {}

  deleteExpiredEntries(cutoffMs: number): Promise<void> {
    const expired = { table: 'context_entries', where: 'expires_at < $1', values: [cutoffMs] };
    return writeInChunks(this.database, expired);
  }
}
