import { escapeInvisible } from '#common/text';
import type { RouteReply, RouteTally } from '#contract';
import { formatList } from '../../output.js';

const formatPercent = (ratio: number): string => `${(ratio * 100).toFixed(1)}%`;

export const formatAnswer = (
  answer: string | boolean | null,
  { action, confidence, failure }: Pick<RouteReply, 'action' | 'confidence' | 'failure'>,
): string =>
  escapeInvisible(
    `${action}: ${answer === null ? `not judged (${failure})` : `${answer} (confidence ${confidence})`}`,
  );

const formatFalseProceeds = ({ false_proceed: estimate }: RouteTally): string =>
  estimate
    ? `${estimate.wrong} of ${estimate.total}: ${formatPercent(estimate.rate)} (${formatPercent(estimate.low)}-${formatPercent(estimate.high)})`
    : 'no labels yet';

export function formatRouteCounts(byErrorCost: Record<string, RouteTally>): string {
  const header = ['ERROR COST', 'CLASSIFIED', 'PROCEEDED', 'LABELLED', 'FALSE PROCEEDS (95%)'];
  return formatList(Object.entries(byErrorCost), header, ([cost, counts]) => {
    const { classified, proceeded, labelled } = counts;
    return [cost, classified, proceeded, labelled, formatFalseProceeds(counts)];
  });
}
