import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ReviewCase } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { AgentLink } from '../../parts/badge.js';
import { CallDetails, DetectorNotes, Instructions } from '../../parts/call.js';
import { ContextMatches } from '../../parts/context-matches.js';
import { reasonLabels, verdictLabels } from '../../parts/events.js';
import { Card, QueryResult } from '../../parts/page.js';
import { RuleMatches } from '../../parts/rule-matches.js';
import { Scores } from '../../parts/scores.js';
import { Text, Time } from '../../parts/text.js';
import { ReviewActions } from '../../parts/review-actions.js';

function formatCaseTitle({ call, is_breach: isBreach }: ReviewCase): string {
  if (!call) return 'A detector’s report that named no call';
  if (call.decision === 'allow' || (isBreach && call.reason !== 'breach'))
    return `${verdictLabels[call.decision]}, and evidence stands against it`;
  return `${verdictLabels[call.decision]}: ${reasonLabels[call.reason]}`;
}

const CaseSubtitle = ({ item }: { item: ReviewCase }): ReactNode => (
  <>
    <AgentLink id={item.agent_id} /> in <Text>{item.scope}</Text>, <Time at={item.at} />
    {' · '}
    <Link to={`/decisions/${item.decision_id}`}>Full explanation</Link>
  </>
);

/** Fetches the case by `id`, because queue items may be truncated. */
export function Case({ id }: { id: string }): ReactNode {
  return (
    <div className="stack">
      <QueryResult query={useApiQuery<ReviewCase>(`/v1/reviews/${encodeURIComponent(id)}`)}>
        {(item) => (
          <Card title={formatCaseTitle(item)} subtitle={<CaseSubtitle item={item} />}>
            {item.call && (
              <div className="beside">
                <div className="call">
                  <h3>The task</h3>
                  <Instructions instructions={item.instructions} />
                </div>
                <div className="call">
                  <h3>The call</h3>
                  <CallDetails call={item.call} />
                </div>
              </div>
            )}
            {item.call && <ContextMatches decisionId={item.decision_id} />}
            {item.call && <RuleMatches decisionId={item.decision_id} />}
            <Scores
              evidence={item.evidence.filter(({ reason }) => reason !== 'insufficient_support')}
            />
            <DetectorNotes notes={item.notes} />
            <ReviewActions item={item} hasKeys />
          </Card>
        )}
      </QueryResult>
    </div>
  );
}
