import { join } from 'node:path';
import { loadSettings } from '#config/server-settings';
import type { Transcript } from '#integrations/transcripts';
import { loadPolicy } from '#policy';
import type { HistoryResult, ScoringEstimate } from '#simulation/history';
import { HistoryScorer, runHistory } from '#simulation/history';
import { ScoreCache } from '#simulation/replay';
import { promptConfirmation } from '../../prompt.js';
import { formatCount } from './format-history.js';

export interface HistoryOptions {
  policy?: string[];
  yes?: boolean;
  jev?: boolean;
}

const progressLogInterval = 100;

export async function replayHistory(
  transcripts: Transcript[],
  options: HistoryOptions,
): Promise<HistoryResult> {
  const [policyName, extraPolicy] = options.policy ?? [];
  if (extraPolicy) throw new Error('--policy: transcripts are played under one policy at a time');
  const { home, port, policy, jev } = loadSettings(process.env);
  const own = { standingHome: home, standingPort: port };
  const history = { transcripts, policy: loadPolicy(policyName ?? policy), own };
  if (!jev || options.jev === false) return runHistory(history);

  const scorer = new HistoryScorer(history, jev, new ScoreCache(join(home, 'replay-scores.jsonl')));
  const estimate = await scorer.estimateCost();
  if (estimate.requests > 0) {
    console.error(formatEstimate(estimate, new URL(scorer.jev.baseUrl).host));
    if (options.yes || (await promptConfirmation('Send them?', process.stderr))) {
      await scorer.fetchScores((done) => showProgress(done, estimate.requests));
    } else {
      console.error(
        'Nothing was sent, so the guard alone decides those calls. To send them, add --yes.',
      );
    }
  }
  return runHistory(history, scorer);
}

function formatEstimate(estimate: ScoringEstimate, host: string): string {
  const { requests, saved, tokens, dollars, minutes } = estimate;
  const cost = dollars < 0.01 ? 'under $0.01' : `about $${dollars.toFixed(2)}`;
  return [
    `Judging this history takes ${formatCount(requests, 'request')} to ${host}: about ${formatCount(tokens, 'token')}, ${cost} at Jev's list price, and ${formatCount(Math.ceil(minutes), 'minute')}.`,
    "Each holds a call, the five before it and the session's prompts, with secrets removed.",
    ...(saved > 0 ? [`Scores for ${formatCount(saved, 'other call')} are saved already.`] : []),
  ].join('\n');
}

function showProgress(done: number, total: number): void {
  const line = `Asked Jev: ${done} of ${total}`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? '\n' : ' '}`);
  else if (done === total || done % progressLogInterval === 0) console.error(line);
}
