import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AgentSummary, Page, ReviewQueue, Status } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { AgentLink, Badge } from '../../parts/badge.js';
import { Card, QueryResult } from '../../parts/page.js';
import { Text, Time } from '../../parts/text.js';
import { formatCall, formatCount } from '../../parts/events.js';

const limit = 4;

type AttentionItems = { stopped: Page<AgentSummary>; waiting: ReviewQueue };
type AttentionQuery = { data: AttentionItems | undefined; error: Error | null };

/** Called by the page, so that these requests run in parallel with `/v1/status`. */
export function useAttention(): AttentionQuery {
  const suspended = useApiQuery<Page<AgentSummary>>('/v1/agents', { suspended: true, limit });
  const asks = useApiQuery<ReviewQueue>('/v1/reviews', { kind: 'ask', limit });
  const data = suspended.data && asks.data && { stopped: suspended.data, waiting: asks.data };
  return { data, error: suspended.error ?? asks.error };
}

type AttentionProps = { agents: Status['agents']; query: AttentionQuery };

export const Attention = ({ agents, query }: AttentionProps): ReactNode => (
  <Card title="Needs a person">
    <QueryResult query={query}>{(items) => renderItems(items, agents.suspended)}</QueryResult>
  </Card>
);

function renderItems({ stopped, waiting }: AttentionItems, suspendedCount: number): ReactNode {
  if (stopped.items.length + waiting.total === 0 && !stopped.next)
    return (
      <p className="notice good">Nothing does. No agent is suspended, and no call is waiting.</p>
    );
  const agents = formatCount(suspendedCount, 'suspended agent');
  const calls = formatCount(waiting.total, 'waiting call');
  return (
    <>
      <ul className="attention">
        {stopped.items.map(renderSuspendedAgent)}
        {waiting.items.map(renderPendingReview)}
      </ul>
      {(stopped.next ?? waiting.next) && (
        <p className="filters">
          {stopped.next && <Link to="/agents?standing=suspended">All {agents}</Link>}
          {waiting.next && <Link to="/reviews?kind=ask">All {calls}</Link>}
        </p>
      )}
    </>
  );
}

const renderSuspendedAgent = (agent: AgentSummary): ReactNode => (
  <li key={agent.agent_id}>
    <Badge>suspended</Badge>
    <p>
      <AgentLink id={agent.agent_id} /> is denied every call in{' '}
      <Text>{agent.suspended_scopes.join(', ')}</Text>
    </p>
    <Link className="button primary" to={`/agents/${encodeURIComponent(agent.agent_id)}`}>
      See why
    </Link>
  </li>
);

const renderPendingReview = (ask: ReviewQueue['items'][number]): ReactNode => (
  <li key={ask.decision_id}>
    <Badge tone="warn">waiting</Badge>
    <p>
      <AgentLink id={ask.agent_id} /> asks to run{' '}
      {ask.call && <Text as="code">{formatCall(ask.call.tool, ask.call.input)}</Text>}{' '}
      <span className="muted">
        <Time at={ask.at} />
      </span>
    </p>
    <Link className="button" to={`/reviews?case=${ask.decision_id}`}>
      Review
    </Link>
  </li>
);
