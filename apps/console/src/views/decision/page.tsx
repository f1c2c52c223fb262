import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { AgentView, Explanation, ReviewCase } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { ApiError } from '../../api/request.js';
import { AgentLink } from '../../parts/badge.js';
import { DetectorNotes } from '../../parts/call.js';
import { getAgentUrl, getRootAgentId, useOverride } from '../../parts/override.js';
import { Card, EmptyState, Page, QueryResult } from '../../parts/page.js';
import { Scores } from '../../parts/scores.js';
import { Code, Text, Time } from '../../parts/text.js';
import { ReviewActions } from '../../parts/review-actions.js';
import { ExplanationSteps, Summary } from './explanation.js';
import './decision.css';

export function Component(): ReactNode {
  const id = useParams().id!;
  const query = useApiQuery<ReviewCase>(`/v1/reviews/${encodeURIComponent(id)}`);
  const item = query.data;
  const subtitle = item && (
    <>
      <AgentLink id={item.agent_id} /> in <Text>{item.scope}</Text>, <Time at={item.at} />
    </>
  );
  return (
    <Page title={item?.call === null ? 'Report' : 'Decision'} subtitle={subtitle}>
      {query.error instanceof ApiError && query.error.status === 404 ? (
        <EmptyState title="No decision that you may read has this id">
          If it names another event, such as a review or later evidence, look for it on the page of
          its <Link to="/agents">agent</Link> or in the <Link to="/ledger">ledger</Link>.
        </EmptyState>
      ) : (
        <QueryResult query={query}>
          {(item) =>
            item.call ? <Decision key={id} item={item} /> : <Report key={id} item={item} />
          }
        </QueryResult>
      )}
    </Page>
  );
}

function Decision({ item }: { item: ReviewCase }): ReactNode {
  return (
    <QueryResult query={useApiQuery<Explanation>(`/v1/decisions/${item.decision_id}`)}>
      {(explanation) => (
        <>
          <Summary explanation={explanation} />
          <CurrentSuspension item={item} />
          <ExplanationSteps explanation={explanation} item={item} />
          <Card
            title="Record"
            subtitle="As the ledger holds it. Its hash chains it to the event before."
          >
            <p>
              <code className="written">{explanation.event.hash}</code>
            </p>
            <details>
              <summary>The raw record</summary>
              <Code>{JSON.stringify(explanation.event, null, 2)}</Code>
            </details>
          </Card>
        </>
      )}
    </QueryResult>
  );
}

const Report = ({ item }: { item: ReviewCase }): ReactNode => (
  <>
    <CurrentSuspension item={item} />
    <Card title="A report about the agent" subtitle="A detector sent this, and named no call.">
      <Scores evidence={item.evidence} />
      <DetectorNotes notes={item.notes} />
      <ReviewActions item={item} />
    </Card>
  </>
);

function CurrentSuspension({ item }: { item: ReviewCase }): ReactNode {
  const { data: agent } = useApiQuery<AgentView>(getAgentUrl(getRootAgentId(item.agent_id)));
  return agent && <Suspension agent={agent} scope={item.scope} />;
}

function Suspension({ agent, scope }: { agent: AgentView; scope: string }): ReactNode {
  const [openDialog, dialog] = useOverride(agent);
  const { agent_id } = agent;
  const openRestore = (): void => openDialog({ action: 'restore', agent_id, scope });
  return (
    <>
      {dialog}
      {agent.suspended_scopes.includes(scope) && (
        <div className="card suspension">
          <p>
            <AgentLink id={agent_id} /> is suspended in <Text>{scope}</Text> now. Its calls there
            are denied until a person restores it.
          </p>
          <button className="primary" onClick={openRestore}>
            Restore…
          </button>
        </div>
      )}
    </>
  );
}
