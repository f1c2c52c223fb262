import { Module } from '@nestjs/common';
import { LedgerModule } from '../ledger/ledger.module.js';
import { AuditController } from './audit.controller.js';
import { AuditService } from './audit.service.js';
import { CheckpointsService } from './checkpoints.service.js';
import { ErasuresService } from './erasures.service.js';
import { RetentionService } from './retention.service.js';
import { SearchRepository } from './search.repository.js';

@Module({
  imports: [LedgerModule],
  controllers: [AuditController],
  providers: [
    AuditService,
    CheckpointsService,
    ErasuresService,
    RetentionService,
    SearchRepository,
  ],
})
export class AuditModule {}
