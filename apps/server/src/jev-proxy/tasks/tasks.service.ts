import { Injectable } from '@nestjs/common';
import { truncateText } from '#common/text';
import type * as api from '#contract';
import { builtInTasks, findBuiltInTask, type ParsedTask, parseTask } from '#jev-proxy/tasks';
import { LedgerWriter } from '#ledger';
import { redactJson, redactText } from '#redaction';
import { type Caller, toActor } from '../../auth/caller.js';
import { HttpError } from '../../platform/http/http-error.js';
import { TasksRepository } from './tasks.repository.js';

@Injectable()
export class TasksService {
  constructor(
    private readonly tasks: TasksRepository,
    private readonly writer: LedgerWriter,
  ) {}

  /** Not cached, so that a registration takes effect on every replica immediately. */
  loadPolicy(name: keyof typeof builtInTasks): Promise<api.TaskPolicy>;
  loadPolicy(name: string): Promise<api.TaskPolicy | undefined>;
  async loadPolicy(name: string): Promise<api.TaskPolicy | undefined> {
    return (await this.tasks.findPolicy(name)) ?? findBuiltInTask(name);
  }

  async listTasks(): Promise<api.TaskList> {
    const policies = [...Object.values(builtInTasks), ...(await this.tasks.listPolicies())];
    return { tasks: Object.fromEntries(policies.map((policy) => [policy.task, policy])) };
  }

  async registerTask(caller: Caller, source: api.TaskSource): Promise<api.TaskRegistration> {
    const { policy, warnings } = parseTaskSource(source);
    // Redacted, because every agent key can list policies. Jev would get redacted text anyway.
    const { description, question, levels } = policy;
    const redacted = { ...policy, ...redactJson({ description, question, levels }) };
    await this.tasks.insertPolicy(redacted, toActor(caller));
    await this.writer.awaitReplication();
    return { status: 'registered', task: policy.task, warnings };
  }
}

function parseTaskSource({ policy }: api.TaskSource): ParsedTask {
  try {
    return parseTask(typeof policy === 'string' ? policy : JSON.stringify(policy));
  } catch (error) {
    throw new HttpError(400, truncateText(redactText((error as Error).message), 3_000));
  }
}
