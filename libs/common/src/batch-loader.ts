const maxQueueLength = 8_192;

export class BatchQueueFullError extends Error {}

interface PendingLoad<Key, Value> {
  key: Key;
  resolve: (value: Value) => void;
  reject: (error: unknown) => void;
}

/** Batches reads, one query at a time. Each caller is served by a query started after its `load`. */
export class BatchLoader<Key, Value> {
  private readonly queue: PendingLoad<Key, Value>[] = [];
  private isDraining = false;

  constructor(
    private readonly maxBatchSize: number,
    /** Returns the values in the order of `keys`. */
    private readonly loadBatch: (keys: Key[]) => Promise<Value[]>,
  ) {}

  load(key: Key): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.queue.length >= maxQueueLength)
        throw new BatchQueueFullError(`Over the limit of ${maxQueueLength} queued loads.`);
      this.queue.push({ key, resolve, reject });
      if (!this.isDraining) void this.drainQueue();
    });
  }

  private async drainQueue(): Promise<void> {
    this.isDraining = true;
    do {
      await new Promise((resolve) => setImmediate(resolve));
      const batch = this.queue.splice(0, this.maxBatchSize);
      try {
        const values = await this.loadBatch(batch.map(({ key }) => key));
        batch.forEach(({ resolve }, n) => resolve(values[n]!));
      } catch (error) {
        // Reject queued loads too, or each would wait one timeout per batch ahead of it.
        for (const { reject } of [...batch, ...this.queue.splice(0)]) reject(error);
      }
    } while (this.queue.length > 0);
    this.isDraining = false;
  }
}
