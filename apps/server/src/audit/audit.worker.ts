import { archiveLedger, CheckpointStore, signCheckpoint, verifyDatabase } from '#ledger';
import type { AuditTask } from './audit-thread.js';

const tasks = { sign: signCheckpoint, verify: verifyDatabase, archive: archiveLedger };

export default function runAuditJob(job: AuditTask): Promise<unknown> {
  const checkpointStore = new CheckpointStore(job.home, job.signingKey, job.formerKeys);
  return tasks[job.task](job.databaseUrl, checkpointStore, job.archive!);
}
