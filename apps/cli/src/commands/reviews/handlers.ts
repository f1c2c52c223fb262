import type { Command } from 'commander';
import { escapeInvisible } from '#common/text';
import type { OutcomeRequest, ReviewRequest, ReviewsQuery } from '#contract';
import { type OutputOptions, printResult } from '../../output.js';
import { promptConfirmation } from '../../prompt.js';
import { withService } from '../../service-client.js';
import {
  formatDecisionCheck,
  formatGrants,
  formatNotification,
  formatReliabilityDiagram,
  formatReview,
  formatReviewCase,
  formatSources,
} from './format.js';

type ListOptions = OutputOptions & Omit<Partial<ReviewsQuery>, 'agent_id'> & { agent?: string };
type WaitOptions = OutputOptions & { seconds: number };

interface AnswerOptions extends OutputOptions {
  reason?: string;
  falseAlarm?: boolean;
  yes?: boolean;
}

export const listReviews = withService(async ({ reviews }, options: ListOptions) => {
  const { json, agent, ...query } = options;
  const queue = await reviews.list({ ...query, agent_id: agent });
  if (json || queue.total === 0)
    return printResult({ json }, queue, () => 'Nothing waits for a review.');
  for (const item of queue.items)
    console.log(`${formatReviewCase(item.cut ? await reviews.get(item) : item)}\n`);
  const cursorHint = queue.next ? ` For more, add --cursor ${queue.next}` : '';
  console.log(`Shown: ${queue.items.length} of ${queue.total}.${cursorHint}`);
  console.log('To answer: standing review approve|reject|breach ID');
});

export const showReview = withService(async ({ reviews }, id: string, options: OutputOptions) =>
  printResult(options, await reviews.get(id), formatReviewCase),
);

export const answerReview = withService(
  async ({ reviews }, id: string, options: AnswerOptions, command: Command) => {
    const verdict = command.name() as ReviewRequest['verdict'];
    if (!options.json) console.log(`${formatReviewCase(await reviews.get(id))}\n`);
    const needsConfirmation = verdict === 'approve' && !options.json && !options.yes;
    if (needsConfirmation && (await promptConfirmation('Approve this?')) === false)
      throw new Error('Nothing was approved.');
    const request = { verdict, reason: options.reason, false_alarm: options.falseAlarm };
    printResult(options, await reviews.answer(id, request), formatReview);
  },
);

export const waitForReview = withService(async ({ reviews }, id: string, options: WaitOptions) => {
  const reviewCase = await reviews.wait(id, { timeoutMs: options.seconds * 1_000 });
  printResult(options, reviewCase, ({ status }) => status);
  if (reviewCase.status !== 'approved') process.exitCode = 1;
});

interface GrantOptions extends OutputOptions {
  scope: string;
  agent?: string;
  seconds?: number;
  reason?: string;
}

export const addGrant = withService(async ({ reviews }, rule: string, options: GrantOptions) => {
  const { scope, agent: agent_id, seconds, reason } = options;
  const grant = await reviews.grant({ rule, scope, agent_id, seconds, reason });
  printResult(options, grant, () => formatGrants([grant]));
});

export const listGrants = withService(async ({ reviews }, options: Partial<GrantOptions>) =>
  printResult(options, await reviews.grants({ scope: options.scope }), formatGrants),
);

export const endGrant = withService(async ({ reviews }, id: string, options: OutputOptions) =>
  printResult(options, await reviews.endGrant(id), ({ rule, scope }) =>
    escapeInvisible(`Ended the grant of ${rule} in ${scope}.`),
  ),
);

export const recordOutcome = withService(
  async (client, id: string, outcome: OutcomeRequest['outcome'], options: OutputOptions) => {
    const reply = await client.recordOutcome({ decision_id: id, outcome });
    printResult(options, reply, () => `Recorded: ${outcome}.`);
  },
);

export const checkDecision = withService(
  async ({ reviews }, id: string, options: OutputOptions) => {
    const check = await reviews.check(id);
    printResult(options, check, formatDecisionCheck);
    if (!check.holds) process.exitCode = 1;
  },
);

export const listSources = withService(
  async (client, source: string | undefined, options: OutputOptions) => {
    const sources = await client.sources.list({ source });
    if (sources.length === 0) throw new Error(escapeInvisible(`There is no source ${source}.`));
    const diagrams = source === undefined ? [] : sources.flatMap(formatReliabilityDiagram);
    printResult(options, sources, () => [formatSources(sources), ...diagrams].join('\n\n'));
  },
);

export const watchNotifications = withService(async ({ notices }, { json }: OutputOptions) => {
  for await (const notification of notices.follow({ onConnection: printConnectionState }))
    console.log(json ? JSON.stringify(notification) : formatNotification(notification));
});

function printConnectionState(error?: Error): void {
  if (error) console.error(`${escapeInvisible(error.message)} Waiting for it.`);
  else console.error('Watching for suspensions and reviews. Press Ctrl-C to stop.');
}
