import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { SelfTestReport } from '#contract';
import { verdictOf } from '#guard';
import { computeCoverage } from '#jev-proxy/tasks';
import { redactText } from '#redaction';
import type { Caller } from '../../auth/caller.js';
import { GuardService } from '../../enforcement/guard.service.js';
import { LedgerService } from '../../ledger/ledger.service.js';
import { AnswersService } from '../answers/answers.service.js';
import { UpstreamService } from '../answers/upstream.service.js';
import { getElapsedMs } from '../traces/trace.js';
import { TracesService } from '../traces/traces.service.js';
import { TasksService } from './tasks.service.js';

type Check = SelfTestReport['checks'][number];
type CheckResult = [status: Check['status'], detail: string];

@Injectable()
export class SelfTestService {
  constructor(
    private readonly tasks: TasksService,
    private readonly answers: AnswersService,
    private readonly upstream: UpstreamService,
    private readonly guard: GuardService,
    private readonly traces: TracesService,
    private readonly ledger: LedgerService,
  ) {}

  /** Runs the checks sequentially, so that each latency is measured in isolation. */
  async runSelfTest(caller: Caller): Promise<SelfTestReport> {
    const startMs = performance.now();
    const checks = [
      await runTimedCheck('engine', '/v1/tasks', () => this.checkRules()),
      await runTimedCheck('upstream', '/v1/systemone', () => this.checkJev(caller)),
      await runTimedCheck('guard', '/v1/decide', () => this.checkGuard()),
      await runTimedCheck('log', '/v1/traces', () => this.checkLog(caller, getElapsedMs(startMs))),
    ];
    const all_passed = checks.every(({ status }) => status === 'PASS');
    return { all_passed, overall_status: all_passed ? 'OPERATIONAL' : 'DEGRADED', checks };
  }

  private async checkRules(): Promise<CheckResult> {
    const policies = Object.values((await this.tasks.listTasks()).tasks);
    const bands = policies.flatMap((policy) =>
      computeCoverage({ ...policy, client_overrides: {} }),
    );
    const detail = `Read ${policies.length} task policies, whose rules give ${bands.length} bands.`;
    return ['PASS', detail];
  }

  private async checkJev(caller: Caller): Promise<CheckResult> {
    if (!this.upstream.hasServerKey)
      return ['WARN', 'TYPESAFE_API_KEY is not set, so Jev was not asked.'];
    const { model } = await this.answers.createAsk({ caller })({
      // Unique, to bypass the cache.
      state: { text: `Self-test ${randomUUID()}` },
      questions: { probe: { type: 'noul', instructions: 'Does `text` mention a test?' } },
    });
    return ['PASS', `${model} answered.`];
  }

  private async checkGuard(): Promise<CheckResult> {
    const { policy } = await this.ledger.reload();
    const [harmless, destructive] = ['pwd', 'rm -rf /'].map((command) =>
      verdictOf(this.guard.classifyCommand(command, undefined, policy)),
    );
    const status = harmless === 'allow' && destructive === 'deny' ? 'PASS' : 'FAIL';
    return [status, `"pwd" gets ${harmless}, and "rm -rf /" gets ${destructive}.`];
  }

  private async checkLog(caller: Caller, latency_ms: number): Promise<CheckResult> {
    const trace = { task: 'self-test', action: 'abstain', provider: 'none', latency_ms };
    const id = await this.traces.recordTrace(caller, trace);
    const { trace_id } = await this.traces.getTrace(caller, id);
    return ['PASS', `Wrote the trace ${trace_id}, and read it back.`];
  }
}

async function runTimedCheck(
  name: string,
  endpoint: string,
  check: () => Promise<CheckResult>,
): Promise<Check> {
  const startMs = performance.now();
  const [status, detail] = await check().catch((error: Error): CheckResult => [
    'FAIL',
    redactText(error.message),
  ]);
  return { name, endpoint, status, latency_ms: getElapsedMs(startMs), detail };
}
