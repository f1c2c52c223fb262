import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { AgentsRepository } from './agents.repository.js';
import { AgentsService } from './agents.service.js';
import { BulkOverridesService } from './bulk-overrides.service.js';
import { DelegationsController } from './delegations.controller.js';
import { DelegationsService } from './delegations.service.js';
import { OverrideTargetsService } from './override-targets.service.js';
import { OverridesService } from './overrides.service.js';
import { RelationsController } from './relations.controller.js';
import { RestrictionsController } from './restrictions.controller.js';
import { RestrictionsService } from './restrictions.service.js';

@Module({
  imports: [LedgerModule, JobsModule],
  controllers: [RelationsController, DelegationsController, RestrictionsController],
  providers: [
    AgentsRepository,
    AgentsService,
    BulkOverridesService,
    OverridesService,
    OverrideTargetsService,
    DelegationsService,
    RestrictionsService,
  ],
  exports: [AgentsService, RestrictionsService],
})
export class RelationsModule {}
