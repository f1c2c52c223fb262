import { Module } from '@nestjs/common';
import { LedgerModule } from '../ledger/ledger.module.js';
import { AnswersRepository } from './answers.repository.js';
import { BacktestsController } from './backtests.controller.js';
import { BacktestsService } from './backtests.service.js';
import { LocalProjectsService } from './local-projects.service.js';
import { PoliciesController } from './policies.controller.js';
import { PoliciesRepository } from './policies.repository.js';
import { PoliciesService } from './policies.service.js';
import { ProjectsController } from './projects.controller.js';
import { ProjectsService } from './projects.service.js';
import { ReplayController } from './replay.controller.js';
import { ReplayService } from './replay.service.js';
import { ShadowController } from './shadow.controller.js';
import { ShadowRepository } from './shadow.repository.js';
import { ShadowService } from './shadow.service.js';
import { SuggestionsService } from './suggestions.service.js';

@Module({
  imports: [LedgerModule],
  controllers: [
    PoliciesController,
    ProjectsController,
    ShadowController,
    BacktestsController,
    ReplayController,
  ],
  providers: [
    PoliciesService,
    PoliciesRepository,
    SuggestionsService,
    AnswersRepository,
    ProjectsService,
    LocalProjectsService,
    ShadowService,
    ShadowRepository,
    BacktestsService,
    ReplayService,
  ],
  exports: [ShadowService, LocalProjectsService],
})
export class PoliciesModule {}
