import { Module } from '@nestjs/common';
import { AdmissionModule } from '../admission/admission.module.js';
import { EnforcementModule } from '../enforcement/enforcement.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { JudgmentModule } from '../judgment/judgment.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { CasesService } from './cases.service.js';
import { GrantsController } from './grants.controller.js';
import { GrantsService } from './grants.service.js';
import { OutcomesController } from './outcomes.controller.js';
import { OutcomesService } from './outcomes.service.js';
import { ReviewQueueRepository } from './review-queue.repository.js';
import { ReviewWaitersService } from './review-waiters.service.js';
import { ReviewsController } from './reviews.controller.js';
import { ReviewsService } from './reviews.service.js';

@Module({
  imports: [LedgerModule, JobsModule, JudgmentModule, AdmissionModule, EnforcementModule],
  controllers: [ReviewsController, GrantsController, OutcomesController],
  providers: [
    CasesService,
    GrantsService,
    OutcomesService,
    ReviewQueueRepository,
    ReviewsService,
    ReviewWaitersService,
  ],
  exports: [OutcomesService],
})
export class ReviewsModule {}
