import { Injectable } from '@nestjs/common';
import type {
  ClassifiedCall,
  DecisionRequest,
  ResultFacts,
  ToolCallInput,
  ToolResult,
} from '#engine';
import { classifyAndRedactCall, deriveResultFacts } from '#engine';
import { type Answers, type CallLocation, Guard, type GuardResult } from '#guard';
import type { GuardSettings, Policy } from '#kernel';
import { QueueLimiter } from '#ledger';
import { QueuedWorker } from '../ledger/queued-worker.js';
import { Runtime } from '../platform/runtime.js';

/** A larger call could block the event loop, so a worker thread classifies it. */
const maxInlineCharacters = 64_000;

function countCharacters(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 1;
  let count = 1;
  for (const key in value)
    count += key.length + countCharacters((value as Record<string, unknown>)[key]);
  return count;
}

@Injectable()
export class GuardService {
  private readonly queueLimiter = new QueueLimiter();
  private readonly callWorker = new QueuedWorker<
    [GuardSettings, string, Answers | undefined],
    ClassifiedCall
  >(new URL('./classify.worker.js', import.meta.url), this.queueLimiter);
  /** A thread of its own, so that no decision waits for a result. */
  private readonly resultWorker = new QueuedWorker<string, ResultFacts>(
    new URL('./result.worker.js', import.meta.url),
    this.queueLimiter,
  );
  private readonly guards = new WeakMap<GuardSettings, Guard>();
  private readonly serviceLocation: CallLocation;

  constructor(runtime: Runtime) {
    this.serviceLocation = runtime.serviceLocation;
  }

  getLocation(cwd?: string, workspace?: string): CallLocation {
    const { standingHome, standingPort } = this.serviceLocation;
    return { standingHome, standingPort, cwd, workspace };
  }

  classifyCall(
    request: DecisionRequest,
    settings: GuardSettings,
    answers: Answers | undefined,
  ): ClassifiedCall | Promise<ClassifiedCall> {
    const { agent_id, tool, input, callId, location, digestKey } = request;
    const characterCount =
      countCharacters(input) + countCharacters(answers) + (location.cwd?.length ?? 0);
    if (characterCount <= maxInlineCharacters)
      return classifyAndRedactCall(this.getGuard(settings), request, answers);
    const call: ToolCallInput = { tool, input, callId, location, digestKey };
    return this.callWorker.runTask(agent_id, characterCount, () => [
      settings,
      JSON.stringify(call),
      answers,
    ]);
  }

  /** A large result is scanned on the worker thread. */
  async scanResult(agentId: string, toolResult: ToolResult): Promise<ResultFacts> {
    const characterCount = countCharacters(toolResult.result);
    if (characterCount <= maxInlineCharacters) return deriveResultFacts(toolResult);
    return this.resultWorker.runTask(agentId, characterCount, () => JSON.stringify(toolResult));
  }

  classifyCommand(command: string, cwd: string | undefined, policy: Policy): GuardResult {
    return this.getGuard(policy.guard).command(command, this.getLocation(cwd));
  }

  private getGuard(settings: GuardSettings): Guard {
    return this.guards.getOrInsertComputed(settings, () => new Guard(settings));
  }
}
