import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { AdmissionController } from './admission.controller.js';
import { AdmissionService } from './admission.service.js';
import { ReliabilityService } from './reliability.service.js';
import { SourcesRepository } from './sources.repository.js';
import { SourcesService } from './sources.service.js';

@Module({
  imports: [LedgerModule, JobsModule],
  controllers: [AdmissionController],
  providers: [AdmissionService, ReliabilityService, SourcesService, SourcesRepository],
  exports: [ReliabilityService],
})
export class AdmissionModule {}
