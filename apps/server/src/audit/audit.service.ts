import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { ExportQuery, Verification } from '#contract';
import { generateExportLines, streamSnapshot } from '#ledger';
import { Runtime } from '../platform/runtime.js';
import { runAuditTask } from './audit-thread.js';
import { CheckpointsService } from './checkpoints.service.js';
import { exportCsv } from './export-csv.js';

@Injectable()
export class AuditService {
  private readonly verifying = pLimit(1);

  constructor(
    private readonly runtime: Runtime,
    private readonly checkpoints: CheckpointsService,
  ) {}

  /** Serialized to bound memory. Aborting `signal` lets the next verification start. */
  verifyLedger(signal: AbortSignal): Promise<Verification> {
    return this.verifying(() =>
      runAuditTask({ ...this.checkpoints.workerOptions, task: 'verify' }, signal),
    );
  }

  exportLedger(format: ExportQuery['format']): Readable {
    const { store } = this.checkpoints;
    const checkpoint = store.loadCheckpoint();
    const chunks = streamSnapshot(this.runtime.databaseUrl, (snapshot) =>
      format === 'csv' ? exportCsv(snapshot) : generateExportLines(snapshot, store, checkpoint),
    );
    return Readable.from(chunks, { objectMode: false });
  }
}
