/** Coalesces concurrent calls with the same `key` into one execution. */
export class SingleFlight<Result> {
  private readonly inFlight = new Map<string, Promise<Result>>();

  run(key: string, start: () => Promise<Result>): { result: Promise<Result>; merged: boolean } {
    const running = this.inFlight.get(key);
    if (running) return { result: running, merged: true };
    const result = start().finally(() => this.inFlight.delete(key));
    this.inFlight.set(key, result);
    return { result, merged: false };
  }
}
