import { Module } from '@nestjs/common';
import { LedgerModule } from '../ledger/ledger.module.js';
import { Runtime } from '../platform/runtime.js';
import { InstructionsController } from './instructions.controller.js';
import { InstructionsService } from './instructions.service.js';
import { JudgmentService } from './judgment.service.js';
import { DistributedRateLimiter } from './rate-limit/distributed-rate-limiter.js';
import { SessionsRepository } from './sessions.repository.js';

/** Judgments and the proxy share one Jev key, and so one rate limiter. Null without a key. */
const createRateLimiter = (runtime: Runtime): DistributedRateLimiter | null =>
  runtime.settings.jev ? new DistributedRateLimiter(runtime) : null;

@Module({
  imports: [LedgerModule],
  controllers: [InstructionsController],
  providers: [
    JudgmentService,
    InstructionsService,
    SessionsRepository,
    { provide: DistributedRateLimiter, inject: [Runtime], useFactory: createRateLimiter },
  ],
  exports: [JudgmentService, InstructionsService, SessionsRepository, DistributedRateLimiter],
})
export class JudgmentModule {}
