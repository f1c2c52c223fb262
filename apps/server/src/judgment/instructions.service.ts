import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { InstructionReply, InstructionRequest } from '#contract';
import { createInstructionPayload, getInstructionAuthor, type SaltedPayload } from '#engine';
import type { Command } from '#kernel';
import { newId } from '#ledger';
import { type Caller, requireAgent, requireScope } from '../auth/caller.js';
import { DigestsService } from '../ledger/digests.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { QueuedWorker } from '../ledger/queued-worker.js';
import { HttpError } from '../platform/http/http-error.js';

/** Parsing a longer task could block the event loop, so a worker thread does it. */
const inlineTaskLengthMax = 16_000;

/** Records a session's instructions, against which Jev judges its calls. */
@Injectable()
export class InstructionsService {
  private readonly worker = new QueuedWorker<[string, string], SaltedPayload>(
    new URL('./instruction.worker.js', import.meta.url),
  );
  /** Some clients send the same task with each call of a session. */
  private readonly recentPayloads = new LRUCache<string, SaltedPayload>({
    max: 4_096,
    maxSize: 4_000_000,
    sizeCalculation: ({ text }): number => text.length,
  });

  constructor(
    private readonly ledger: LedgerService,
    private readonly digests: DigestsService,
  ) {}

  async addInstruction(caller: Caller, request: InstructionRequest): Promise<InstructionReply> {
    requireAgent(caller, request.agent_id);
    if (request.scope) requireScope(caller, request.scope);
    const { command, text } = await this.prepareInstruction(caller, request, 'alone');
    const options = { agent_id: request.agent_id, text };
    const { state } = await this.ledger.append(options, (context, id) =>
      context.record({ ...command, id }, text),
    );
    return { state_version: state.version };
  }

  async prepareInstruction(
    caller: Caller,
    request: InstructionRequest,
    sent: 'alone' | 'with a call',
  ): Promise<{ command: Command; text: SaltedPayload }> {
    if (!caller.sets_task)
      throw new HttpError(403, 'task: this key may not set the task. A gateway sets it.');
    const { agent_id, session_id, task } = request;
    const author = getInstructionAuthor(agent_id, request.task_author);
    const scope = request.scope ?? undefined;
    const digest = sent === 'alone' ? undefined : this.digests.computeDigest([author, task, scope]);
    const binds = caller.scopes ?? undefined;
    const fields = { agent_id, session_id, author, scope, binds, digest };
    const key = digest && JSON.stringify([agent_id, session_id, digest]);
    const text = (key && this.recentPayloads.get(key)) || (await this.createPayload(request));
    if (key) this.recentPayloads.set(key, text);
    return { command: { type: 'instruction', id: newId(), ...fields }, text };
  }

  private async createPayload({ agent_id, task }: InstructionRequest): Promise<SaltedPayload> {
    const { contextKey } = this.digests;
    if (task.length <= inlineTaskLengthMax) return createInstructionPayload(task, contextKey);
    return this.worker.runTask(agent_id, task.length, () => [task, contextKey]);
  }
}
