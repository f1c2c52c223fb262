import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { JudgmentModule } from '../judgment/judgment.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { PoliciesModule } from '../policies/policies.module.js';
import { ContextExpiryService } from './context-expiry.service.js';
import { ContextRepository } from './context.repository.js';
import { DecideHandlerRegistry } from './decide-handler-registry.js';
import { EnforcementController } from './enforcement.controller.js';
import { EnforcementService } from './enforcement.service.js';
import { ExplanationsService } from './explanations.service.js';
import { GuardService } from './guard.service.js';
import { PastEventsRepository } from './past-events.repository.js';
import { StatsRepository } from './stats.repository.js';
import { StatsService } from './stats.service.js';

@Module({
  imports: [LedgerModule, JudgmentModule, JobsModule, PoliciesModule],
  controllers: [EnforcementController],
  providers: [
    EnforcementService,
    GuardService,
    ExplanationsService,
    DecideHandlerRegistry,
    StatsService,
    StatsRepository,
    ContextExpiryService,
    ContextRepository,
    PastEventsRepository,
  ],
  exports: [EnforcementService, GuardService, DecideHandlerRegistry],
})
export class EnforcementModule {}
