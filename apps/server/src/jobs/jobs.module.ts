import { Module } from '@nestjs/common';
import { JobQueue } from './job-queue.js';
import { JobsRepository } from './jobs.repository.js';
import { JobsService } from './jobs.service.js';

@Module({
  providers: [JobQueue, JobsRepository, JobsService],
  exports: [JobQueue, JobsRepository, JobsService],
})
export class JobsModule {}
