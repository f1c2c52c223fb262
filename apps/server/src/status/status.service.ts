import { Injectable } from '@nestjs/common';
import { version } from '#config/installation';
import type { Health, Status } from '#contract';
import { formatPolicyLabel } from '#kernel';
import { isDiskFull } from '#local-runtime/process';
import type { Caller } from '../auth/caller.js';
import { JobQueue } from '../jobs/job-queue.js';
import { JudgmentService } from '../judgment/judgment.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HealthRepository } from '../platform/database/health.repository.js';
import { diskFullMessage } from '../platform/database/outage.js';
import { HttpError } from '../platform/http/http-error.js';
import { Runtime } from '../platform/runtime.js';
import { ShadowService } from '../policies/shadow.service.js';
import { AgentsService } from '../relations/agents.service.js';

@Injectable()
export class StatusService {
  constructor(
    private readonly runtime: Runtime,
    private readonly ledger: LedgerService,
    private readonly health: HealthRepository,
    private readonly judgments: JudgmentService,
    private readonly agents: AgentsService,
    private readonly queue: JobQueue,
    private readonly shadow: ShadowService,
  ) {}

  async checkHealth(): Promise<Health> {
    const { databaseUrl, home } = this.runtime.settings;
    await this.health.checkWritable().catch((error: unknown) => {
      // PostgreSQL exits if it cannot write its log, and then `error` is only a refused connection.
      throw !databaseUrl && isDiskFull(home) ? new HttpError(503, diskFullMessage) : error;
    });
    return { status: 'ok', service: 'standing' };
  }

  async getStatus(caller: Caller): Promise<Status> {
    await this.checkHealth();
    const { name, role, agent_id } = caller;
    return {
      version,
      policy: formatPolicyLabel((await this.ledger.reload()).policy),
      jobs: this.queue.backend,
      jev: this.judgments.getStatus(),
      caller: { name, role, agent_id },
      agents: await this.agents.countAgents(caller),
      shadow: await this.shadow.getSummary(caller),
    };
  }
}
