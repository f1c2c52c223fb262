const documentedRequestsPerMinute = 80 * 60;
const pauseMsMax = 60_000;

/** How long after a pause `documentedRequestsPerMinute` applies if no limit is configured. */
export const backoffWindowMs = 60_000;

/** GCRA rate limiter for this process's share of Jev's limit, with a pause after a 429. */
export class RateLimiter {
  /** Processes that use the API key, including this one. */
  replicaCount = 1;
  private pausedUntilMs = -Infinity;
  private theoreticalArrivalMs = -Infinity;

  constructor(private readonly requestsPerMinute?: number) {}

  /** Negative once the pause is over. */
  get remainingPauseMs(): number {
    return Math.max(-backoffWindowMs, this.pausedUntilMs - performance.now());
  }

  /** Allows a burst of one second's requests. */
  get waitMs(): number {
    const rateWaitMs = this.theoreticalArrivalMs - 1_000 - performance.now();
    return Math.max(0, this.remainingPauseMs, rateWaitMs);
  }

  recordRateLimitResponse(pauseMs: number): void {
    this.pause(pauseMs);
  }

  protected pause(remainingMs: number): void {
    if (remainingMs <= -backoffWindowMs) return;
    const untilMs = performance.now() + Math.min(remainingMs, pauseMsMax);
    this.pausedUntilMs = Math.max(this.pausedUntilMs, untilMs);
  }

  consume(): void {
    const isBackingOff = this.remainingPauseMs > -backoffWindowMs;
    const perMinute =
      this.requestsPerMinute ?? (isBackingOff ? documentedRequestsPerMinute : Infinity);
    const intervalMs = (60_000 * this.replicaCount) / perMinute;
    this.theoreticalArrivalMs = Math.max(this.theoreticalArrivalMs, performance.now()) + intervalMs;
  }
}
