import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { JudgmentModule } from '../judgment/judgment.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { PoliciesModule } from '../policies/policies.module.js';
import { RelationsModule } from '../relations/relations.module.js';
import { StatusController } from './status.controller.js';
import { StatusService } from './status.service.js';

@Module({
  imports: [LedgerModule, JudgmentModule, RelationsModule, JobsModule, PoliciesModule],
  controllers: [StatusController],
  providers: [StatusService],
})
export class StatusModule {}
