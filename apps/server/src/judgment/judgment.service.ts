import { Inject, Injectable } from '@nestjs/common';
import type { JevStatus } from '#contract';
import type { Judge, RedactedCall, SessionContext } from '#engine';
import { JevJudge } from '#jev';
import { type Call, type Judgment, matchesAny, type Policy } from '#kernel';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { getInstruments, withSpan } from '../platform/telemetry/instruments.js';
import { DistributedRateLimiter } from './rate-limit/distributed-rate-limiter.js';
import { SessionsRepository } from './sessions.repository.js';

/** The configured judge, with telemetry and the session context that it is shown. */
@Injectable()
export class JudgmentService implements Judge {
  private readonly jev: JevJudge | undefined;
  private readonly warn: Warn;

  constructor(
    { settings, log }: Runtime,
    private readonly sessions: SessionsRepository,
    @Inject(DistributedRateLimiter) private readonly rateLimiter: DistributedRateLimiter | null,
  ) {
    this.jev = settings.jev && new JevJudge(settings.jev, rateLimiter!);
    this.warn = createThrottledWarning(log, 'Jev gave no judgment');
  }

  get isEnabled(): boolean {
    return this.jev !== undefined;
  }

  async loadSession(call: Call, stateVersion: number, policy: Policy): Promise<SessionContext> {
    const isVisible = (scope: string): boolean => !matchesAny(scope, policy.jev.off_in_scopes);
    const [session] = await Promise.all([
      this.sessions.loadContext(call, stateVersion, isVisible),
      this.rateLimiter?.syncIfStale(),
    ]);
    return session;
  }

  async judgeCall(call: RedactedCall, session: SessionContext, policy: Policy): Promise<Judgment> {
    const judgment = await withSpan('jev.judge', () => this.jev!.judgeCall(call, session, policy));
    const cause = judgment.status === 'failed' ? judgment.cause : undefined;
    getInstruments().judgments.add(1, { outcome: cause ?? 'answered' });
    if (cause) this.warn(cause);
    return judgment;
  }

  getStatus(): JevStatus {
    if (!this.jev) return null;
    const { circuit, requests, merged, failures, lastFailure: last_failure } = this.jev.getHealth();
    const { origin, pathname } = new URL(this.jev.baseUrl);
    const url = (origin + pathname).replace(/\/$/, '');
    return { url, model: this.jev.model, circuit, requests, merged, failures, last_failure };
  }
}
