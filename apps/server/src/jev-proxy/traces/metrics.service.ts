import { Injectable, type OnModuleInit } from '@nestjs/common';
import { computeCalibration, sumBy } from '#common/statistics';
import type { ProxyMetrics } from '#contract';
import type { Caller } from '../../auth/caller.js';
import { JobsService } from '../../jobs/jobs.service.js';
import { latencyGrowth, MetricsRepository, type TotalsRow } from './metrics.repository.js';

const intervalMs = 10_000;

const countCalls = (rows: TotalsRow[]): number => sumBy(rows, ({ calls }) => calls);

function computeP95(fastestFirst: TotalsRow[]): number | null {
  let remaining = countCalls(fastestFirst) * 0.95;
  const row = fastestFirst.find(({ calls }) => (remaining -= calls) <= 0);
  return row ? Math.ceil(latencyGrowth ** row.latency_step * 100) / 100 : null;
}

/** Reads running totals, so that the cost does not grow with the number of traces. */
@Injectable()
export class MetricsService implements OnModuleInit {
  constructor(
    private readonly metrics: MetricsRepository,
    private readonly jobs: JobsService,
  ) {}

  onModuleInit(): void {
    this.jobs.schedulePeriodic('tally_traces', intervalMs, () => this.metrics.aggregateTraces());
  }

  async getMetrics(caller: Caller): Promise<ProxyMetrics> {
    await this.metrics.aggregateTraces();
    const rows = await this.metrics.readTotals(caller);
    const labels = await this.metrics.countScoredLabels(caller);
    const calibration = computeCalibration(labels);
    const byOrigin = Object.groupBy(rows, ({ origin }) => origin);
    const [sent, merged] = [byOrigin.upstream ?? [], countCalls(byOrigin.merged ?? [])];
    const actions = new Map<string, number>();
    for (const { action, calls } of rows) actions.set(action, (actions.get(action) ?? 0) + calls);
    const batches = countCalls(sent);
    return {
      total_logged_decisions: countCalls(rows),
      expected_calibration_error: calibration?.expected_error ?? null,
      compared_labels: sumBy(labels, ({ count }) => count),
      calibration_bins: calibration?.diagram ?? [],
      action_distribution: Object.fromEntries(actions),
      cache_hits: countCalls(byOrigin.cache ?? []),
      merged_requests: merged,
      p95_latency_ms: computeP95(rows),
      input_tokens: sumBy(sent, (row) => row.input_tokens),
      output_tokens: sumBy(sent, (row) => row.output_tokens),
      batcher: {
        total_requests: batches + merged,
        total_batches: batches,
        avg_batch_size: batches && (batches + merged) / batches,
      },
    };
  }
}
