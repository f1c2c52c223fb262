import { Injectable, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import type { GlobalState, ReliabilityCounts, TallyKey } from '#kernel';
import { isSameTally, listReliabilityChanges } from '#kernel';
import { JobsService } from '../jobs/jobs.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { getConfiguredReliability } from './configured-reliability.js';
import { deduplicateTallies, type Detector, SourcesRepository } from './sources.repository.js';

const reconcileIntervalMs = 300_000;

const isRecorded = ({ tallies }: GlobalState, next: ReliabilityCounts): boolean =>
  tallies.some(
    (old) => isSameTally(old, next) && old.correct === next.correct && old.total === next.total,
  );

/** Keeps the global reliability counts consistent with the reviews on the agents' chains. */
@Injectable()
export class ReliabilityService implements OnModuleInit {
  private readonly updates = pLimit(1);

  constructor(
    private readonly sources: SourcesRepository,
    private readonly ledger: LedgerService,
    private readonly jobs: JobsService,
  ) {}

  /** Reconciles at startup, in case of a crash between a review and its count update. */
  async onModuleInit(): Promise<void> {
    await this.reconcile();
    this.jobs.schedulePeriodic('reconcile-tallies', reconcileIntervalMs, () => this.reconcile());
  }

  /** Serialized, so that a burst of reviews uses one connection instead of the whole pool. */
  async updateCounts(changed: TallyKey[]): Promise<void> {
    if (changed.length === 0) return;
    const keys = deduplicateTallies(changed);
    const detectors = await this.sources.listDetectors();
    await this.updates(() =>
      this.sources.withRecentCounts(keys, async (counted) => {
        for (const counts of counted) await this.recordCounts(counts, detectors);
      }),
    );
  }

  /** Counts every tally again. */
  async reconcile(): Promise<void> {
    const { globalState } = await this.ledger.reload();
    await this.updateCounts([...globalState.tallies, ...(await this.sources.countLabels(null))]);
  }

  /** The commit turns the event's `changes` into notices. */
  private recordCounts(counts: ReliabilityCounts, detectors: Detector[]): Promise<unknown> {
    const detector = detectors.find(({ source }) => source === counts.source);
    return this.ledger.changeGlobalState((globalState, { policy }) => {
      if (isRecorded(globalState, counts)) return undefined;
      const configured = getConfiguredReliability(policy, counts.source, detector);
      const changes = listReliabilityChanges(counts, configured, globalState.tallies, policy);
      return { type: 'reliability', tallies: [counts], changes };
    });
  }
}
