import { Module } from '@nestjs/common';
import { EnforcementModule } from '../enforcement/enforcement.module.js';
import { JobsModule } from '../jobs/jobs.module.js';
import { JudgmentModule } from '../judgment/judgment.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { AdviceController } from './advice/advice.controller.js';
import { AdviceService } from './advice/advice.service.js';
import { AnswerCacheRepository } from './answers/answer-cache.repository.js';
import { AnswersController } from './answers/answers.controller.js';
import { AnswersService } from './answers/answers.service.js';
import { ProxyService } from './answers/proxy.service.js';
import { UpstreamService } from './answers/upstream.service.js';
import { SelfTestService } from './tasks/self-test.service.js';
import { TaskDecideHandler } from './tasks/task-decide-handler.js';
import { TaskDecisionsService } from './tasks/task-decisions.service.js';
import { TasksController } from './tasks/tasks.controller.js';
import { TasksRepository } from './tasks/tasks.repository.js';
import { TasksService } from './tasks/tasks.service.js';
import { MetricsRepository } from './traces/metrics.repository.js';
import { MetricsService } from './traces/metrics.service.js';
import { TracesController } from './traces/traces.controller.js';
import { TracesRepository } from './traces/traces.repository.js';
import { TracesService } from './traces/traces.service.js';

/** The Jev proxy. No governance module depends on it. */
@Module({
  imports: [LedgerModule, JobsModule, JudgmentModule, EnforcementModule],
  controllers: [AnswersController, TracesController, TasksController, AdviceController],
  providers: [
    AnswersService,
    AnswerCacheRepository,
    UpstreamService,
    ProxyService,
    TracesService,
    TracesRepository,
    MetricsService,
    MetricsRepository,
    TasksService,
    TasksRepository,
    TaskDecisionsService,
    TaskDecideHandler,
    SelfTestService,
    AdviceService,
  ],
})
export class JevProxyModule {}
