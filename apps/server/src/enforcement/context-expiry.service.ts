import { Injectable, type OnModuleInit } from '@nestjs/common';
import { JobsService } from '../jobs/jobs.service.js';
import { ContextRepository } from './context.repository.js';

const hourMs = 3_600_000;

/** Frees the storage of expired context. Reads ignore it already. */
@Injectable()
export class ContextExpiryService implements OnModuleInit {
  constructor(
    private readonly jobs: JobsService,
    private readonly repository: ContextRepository,
  ) {}

  onModuleInit(): void {
    // The margin covers a replica whose clock is behind.
    this.jobs.schedulePeriodic('context', hourMs, () =>
      this.repository.deleteExpiredEntries(Date.now() - hourMs),
    );
  }
}
