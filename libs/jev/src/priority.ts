/** `urgency` 0 is the most urgent. */
export interface PriorityRequest {
  agent: string;
  urgency: 0 | 1 | 2;
}

const urgencyLevels = 3;
const windowMs = 5_000;
const baselineCallsMax = 10;

/** Priorities from here on belong to agents over `baselineCallsMax` calls per window. */
export const firstBusyPriority = urgencyLevels;

/** Lower runs first. Each doubling of an agent's calls per window puts it behind the others. */
export class PriorityCalculator {
  private readonly callCounts = new Map<string, number>();
  private windowEndMs = 0;

  computePriority({ agent, urgency }: PriorityRequest): number {
    if (performance.now() >= this.windowEndMs) {
      this.callCounts.clear();
      this.windowEndMs = performance.now() + windowMs;
    }
    const callCount = (this.callCounts.get(agent) ?? 0) + 1;
    this.callCounts.set(agent, callCount);
    const doublings = Math.max(0, Math.ceil(Math.log2(callCount / baselineCallsMax)));
    return doublings * urgencyLevels + urgency;
  }
}
