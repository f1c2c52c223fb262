import type { ReactNode } from 'react';
import type { GrantView, ShadowTarget } from '#contract';
import { useApiMutation, usePagedQuery } from '../../api/queries.js';
import { postJson, requestJson } from '../../api/request.js';
import { AgentLink } from '../../parts/badge.js';
import { Card, ErrorAlert } from '../../parts/page.js';
import { PagedTable } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

const renderAgentCell = ({ agent_id }: { agent_id: string | null }): ReactNode =>
  agent_id === null ? 'every agent' : <AgentLink id={agent_id} />;

export function Shadow({ isAdmin }: { isAdmin: boolean }): ReactNode {
  const pages = usePagedQuery<ShadowTarget>('/v1/shadow');
  const enforce = useApiMutation((target: ShadowTarget) =>
    postJson('/v1/shadow', { on: false, ...target }),
  );
  return (
    <Card title="Shadow mode" subtitle="Where the policy only records what it would have stopped.">
      <ErrorAlert error={enforce.error} />
      <PagedTable
        pages={pages}
        empty={
          <p>
            Off everywhere. <code>standing shadow on</code> turns it on for an agent or a scope.
          </p>
        }

        getKey={(target) => JSON.stringify(target)}
        columns={{
          Agent: renderAgentCell,
          Scope: ({ scope }) => <Text>{scope ?? 'every scope'}</Text>,
          Action: (target) =>
            isAdmin ? (
              <button disabled={enforce.isPending} onClick={() => enforce.mutate(target)}>
                Start enforcing
              </button>
            ) : (
              <span className="muted">Only an admin can end it.</span>
            ),
        }}
      />
    </Card>
  );
}

export function Grants(): ReactNode {
  const pages = usePagedQuery<GrantView>('/v1/grants');
  const end = useApiMutation((id: string) => requestJson('DELETE', `/v1/grants/${id}`));
  return (
    <Card title="Live grants" subtitle="Each lets one of the guard’s rules pass, for a time.">
      <ErrorAlert error={end.error} />
      <PagedTable
        pages={pages}
        empty={<p>No grant is live.</p>}
        getKey={({ id }) => id}
        columns={{
          Rule: ({ rule }) => <Text as="code">{rule}</Text>,
          Agent: renderAgentCell,
          Scope: ({ scope }) => <Text>{scope}</Text>,
          'Given by': ({ by }) => <Text>{by}</Text>,
          Ends: ({ expires_at }) => <Time at={expires_at} />,
          Action: ({ id }) => (
            <button disabled={end.isPending} onClick={() => end.mutate(id)}>
              End now
            </button>
          ),
        }}
      />
    </Card>
  );
}
