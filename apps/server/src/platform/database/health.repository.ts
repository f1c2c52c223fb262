import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';

// Stores nothing. The row lock fails on a read-only server. The series exceeds `work_mem`, so it
// needs a temporary file, which fails on a full disk even while tables have free pages.
const writeProbeSql = `
  SELECT FROM ledger WHERE false FOR KEY SHARE;
  SET LOCAL work_mem = '64kB';
  SELECT count(*) FROM generate_series(1, 4000)`;

@Injectable()
export class HealthRepository {
  constructor(private readonly database: DataSource) {}

  async checkWritable(): Promise<void> {
    await this.database.query(writeProbeSql);
  }
}
