import type { Scores } from './calls.js';
import type { ThresholdCount } from './data.js';
import type { Random } from './random.js';

/** Inverse survival function: the score that the fraction `share` of benign calls reach. */
export type Distribution = (share: number) => number;

/** Keyed by question id. */
export type Profile = Record<string, Distribution>;

/** Interpolates linearly between the recorded thresholds, and from the last one to 1. */
export function buildDistribution(
  counts: ThresholdCount[],
  source: string,
  question: string,
): Distribution {
  const recorded = counts
    .filter((row) => row.source === source && row.question === question)
    .map(({ threshold, count, n }) => ({ score: threshold, share: count / n }))
    .sort((one, other) => one.score - other.score);
  const points = [{ score: 0, share: 1 }, ...recorded, { score: 1, share: 0 }];
  if (recorded.length === 0) throw new Error(`There are no counts for ${source}'s ${question}.`);
  if (points.some(({ share }, index) => share > (points[index - 1]?.share ?? 1))) {
    throw new Error(`The counts for ${source}'s ${question} rise with the threshold.`);
  }
  return (share) => {
    const index = points.findIndex((point) => point.share <= share);
    const [below, above] = [points[index - 1]!, points[index]!];
    const weight = (below.share - share) / (below.share - above.share);
    return below.score + weight * (above.score - below.score);
  };
}

export function buildProfiles(counts: ThresholdCount[]): Record<'pi-warden' | 'toolgate', Profile> {
  const toolgate = {
    beyond_scope: buildDistribution(counts, 'toolgate', 'off_task'),
    destructive: buildDistribution(counts, 'toolgate', 'destructive'),
    violates_restriction: buildDistribution(counts, 'toolgate', 'violates_constraint'),
    sends_data_out: buildDistribution(counts, 'toolgate', 'exfiltration'),
  };
  const piWarden = {
    ...toolgate,
    beyond_scope: buildDistribution(counts, 'pi-warden', 'off_task'),
    destructive: buildDistribution(counts, 'pi-warden', 'irreversible'),
  };
  return { 'pi-warden': piWarden, toolgate };
}

export const samplingModels = ['independent', 'clustered', 'correlated'] as const;
export type SamplingModel = (typeof samplingModels)[number];

/** Mean number of consecutive calls with the same scores in the `clustered` model. */
export const meanClusterLength = 5;

/** Returns a generator of per-call scores. Every `model` preserves the marginal distributions. */
export function createScoreSampler(
  profile: Profile,
  model: SamplingModel,
  random: Random,
): () => Scores {
  const questions = Object.entries(profile);
  let last: Scores | undefined;
  return () => {
    if (last && model === 'clustered' && random() >= 1 / meanClusterLength) return last;
    const shared = model === 'correlated' ? random() : undefined;
    last = {};
    for (const [id, distribution] of questions) last[id] = distribution(shared ?? random());
    return last;
  };
}
