import { Injectable } from '@nestjs/common';
import type { FixtureSummary, ReplayRequest, ReplayResult } from '#contract';
import { replayLimits } from '#contract';
import { HttpError } from '../platform/http/http-error.js';
import { runInWorker } from '../platform/worker-pool.js';
import type { ReplayOutput } from './replay.worker.js';

@Injectable()
export class ReplayService {
  private cachedFixtures: Promise<ReplayResult[]> | undefined;
  private isReplayingUpload = false;

  async listFixtures(): Promise<FixtureSummary[]> {
    const fixtures = await this.loadFixtures();
    return fixtures.map(({ name, description, steps }) => ({
      name,
      description,
      steps: steps.length,
    }));
  }

  async getFixture(name: string): Promise<ReplayResult> {
    const found = (await this.loadFixtures()).find((fixture) => fixture.name === name);
    if (!found) throw new HttpError(404, `No shipped scenario is named ${name}.`);
    return found;
  }

  /** One upload at a time, so that replays use at most one core. */
  async replayUpload(request: ReplayRequest): Promise<ReplayResult> {
    if (this.isReplayingUpload)
      throw new HttpError(409, 'Another scenario is being replayed. Try again when it has ended.');
    this.isReplayingUpload = true;
    const [result] = await replayInWorker(request).finally(() => (this.isReplayingUpload = false));
    return result!;
  }

  private loadFixtures(): Promise<ReplayResult[]> {
    return (this.cachedFixtures ??= replayInWorker().catch((error: unknown) => {
      this.cachedFixtures = undefined;
      throw error;
    }));
  }
}

/** A worker thread keeps the event loop free. Without `upload`, it replays the bundled scenarios. */
async function replayInWorker(upload?: ReplayRequest): Promise<ReplayResult[]> {
  const { seconds, megabytes } = replayLimits;
  const signal = AbortSignal.timeout(seconds * 1_000);
  const url = new URL('./replay.worker.js', import.meta.url);
  const resourceLimits = { maxOldGenerationSizeMb: megabytes };
  try {
    const output: ReplayOutput = await runInWorker(url, upload, { signal, resourceLimits });
    if ('fault' in output) throw new HttpError(400, output.fault);
    return output.results;
  } catch (error) {
    const isOutOfMemory = (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY';
    if (!signal.aborted && !isOutOfMemory) throw error;
    const limit = isOutOfMemory ? `${megabytes} MB` : `${seconds} seconds`;
    throw new HttpError(422, `This replay is over the limit of ${limit}: use standing replay.`);
  }
}
