export class LedgerUnavailableError extends Error {}

/** One root agent is at `agentLimit`. Other agents are still served. */
export class AgentQueueFullError extends LedgerUnavailableError {}

interface QueueUsage {
  writes: number;
  characters: number;
}

const totalLimit: QueueUsage = { writes: 8_192, characters: 96_000_000 };
const agentLimit: QueueUsage = { writes: 1_024, characters: 32_000_000 };

const isFull = (usage: QueueUsage, limit: QueueUsage): boolean =>
  usage.writes >= limit.writes || usage.characters >= limit.characters;

/** Limits queued writes and characters, in total and per root agent. */
export class QueueLimiter {
  private readonly totalUsage: QueueUsage = { writes: 0, characters: 0 };
  private readonly usageByRoot = new Map<string, QueueUsage>();

  /** Reserves one write of `characters` for `root`. Returns a function that releases it. */
  acquire(root: string, characters: number): () => void {
    const agentUsage = this.usageByRoot.get(root) ?? { writes: 0, characters: 0 };
    if (isFull(agentUsage, agentLimit))
      throw new AgentQueueFullError(`The write queue of agent ${root} is full.`);
    if (isFull(this.totalUsage, totalLimit))
      throw new LedgerUnavailableError('The write queue is full.');
    const updateUsage = (sign: number): void => {
      for (const usage of [agentUsage, this.totalUsage]) {
        usage.writes += sign;
        usage.characters += sign * characters;
      }
    };
    updateUsage(1);
    this.usageByRoot.set(root, agentUsage);
    return () => {
      updateUsage(-1);
      if (agentUsage.writes === 0) this.usageByRoot.delete(root);
    };
  }
}
