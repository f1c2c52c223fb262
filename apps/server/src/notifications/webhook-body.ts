import { escapeInvisible, truncateText } from '#common/text';
import type { WebhookSettings } from '#config/server-settings';
import type { Notice, WebhookMessage } from '#contract';
import { redactText } from '#redaction';

const maxSlackSectionLength = 3_000;

const slackTitles: Partial<Record<Notice['type'], string>> = {
  suspended: 'an agent is suspended',
  review_waiting: 'a review waits',
  reliability_changed: "a source's reliability changed",
};

export function buildWebhookBody(notification: Notice, format: WebhookSettings['format']): string {
  const data = redactNotification(notification);
  const message: WebhookMessage = { type: data.type, timestamp: data.at, data };
  return JSON.stringify(format === 'slack' ? buildSlackMessage(data) : message);
}

/** The stored call text is redacted, but identifiers are stored as the agent sent them. */
const redactNotification = (notification: Notice): Notice => ({
  ...notification,
  agent_id: redactText(notification.agent_id),
  scope: redactText(notification.scope),
  tool: notification.tool && redactText(notification.tool),
  summary: redactText(notification.summary),
  next_steps: notification.next_steps.map((step) => redactText(step)),
});

/** Slack parses mentions and links in `text`, so agent text goes only into `plain_text` blocks. */
function buildSlackMessage({ type, summary, tool, call, by, next_steps }: Notice): object {
  const lines = [summary, tool && `${tool}: ${call ?? '…'}`, by && `By ${by}`, ...next_steps];
  return {
    text: `Standing: ${slackTitles[type]}`,
    blocks: lines.flatMap((line) => (line ? [buildPlainSection(line)] : [])),
    unfurl_links: false,
    unfurl_media: false,
  };
}

function buildPlainSection(line: string): object {
  const escaped = escapeInvisible(line)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  const text = truncateText(escaped, maxSlackSectionLength);
  return { type: 'section', text: { type: 'plain_text', text, emoji: false } };
}
