// After a crash, PostgreSQL shows commits that its standby lacks, and that a failover would lose.
import type pg from 'pg';
import { systemChainId } from '#kernel';

/** A row lock writes WAL, so its commit waits until all earlier WAL reaches the standby. */
export const awaitReplicationSql = `SELECT FROM agents WHERE id = '${systemChainId}' FOR KEY SHARE`;

/** Detects a cancelled replication wait, which PostgreSQL reports only as a warning. */
export class ReplicationWaitMonitor {
  private cancelledCount = 0;

  watch(client: pg.ClientBase): void {
    client.on('notice', ({ routine }) => {
      if (routine === 'SyncRepWaitForLSN') this.cancelledCount += 1;
    });
  }

  async runChecked<Result>(operation: () => Promise<Result>): Promise<Result> {
    const countBefore = this.cancelledCount;
    const result = await operation();
    if (this.cancelledCount > countBefore) throw new Error('The replication wait was cancelled.');
    return result;
  }
}
