import { type ReactNode, useState } from 'react';
import type { KeyView } from '#contract';
import { useApiMutation, usePagedQuery } from '../../api/queries.js';
import { requestJson } from '../../api/request.js';
import { Badge } from '../../parts/badge.js';
import { Dialog } from '../../parts/forms.js';
import { Card, EmptyState, ErrorAlert } from '../../parts/page.js';
import { PagedTable } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';
import { CreateKeyDialog } from './create-key.js';

function describeRole({ role, agent_id, source, reliability }: KeyView): string {
  if (role === 'agent') return `agent ${agent_id}`;
  return role === 'source' ? `source ${source}, reliability ${reliability}` : role;
}

export function Keys(): ReactNode {
  const pages = usePagedQuery<KeyView>('/v1/keys');
  const [isCreating, setCreating] = useState(false);
  const [revoking, setRevoking] = useState<KeyView>();
  return (
    <Card
      title="Keys"
      subtitle="The service's own admin key is not listed, and cannot be revoked here."
      actions={
        <button className="primary" onClick={() => setCreating(true)}>
          New key
        </button>
      }
    >
      <PagedTable
        pages={pages}
        empty={
          <EmptyState title="No keys yet">Give each agent and each person their own.</EmptyState>
        }

        getKey={(key) => key.id}
        columns={{
          Name: (key) => <Text>{key.name}</Text>,
          Role: (key) => <Text>{describeRole(key)}</Text>,
          Scopes: (key) => <Text>{key.scopes?.join(', ') ?? 'all'}</Text>,
          Made: (key) => <Time at={key.created_at} />,
          Access: (key) =>
            key.revoked_at ? (
              <Badge>revoked</Badge>
            ) : (
              <button onClick={() => setRevoking(key)}>Revoke…</button>
            ),
        }}
      />
      {isCreating && <CreateKeyDialog onClose={() => setCreating(false)} />}
      {revoking && <RevokeKeyDialog target={revoking} onClose={() => setRevoking(undefined)} />}
    </Card>
  );
}

function RevokeKeyDialog({ target, onClose }: { target: KeyView; onClose: () => void }): ReactNode {
  const revoke = useApiMutation(() => requestJson('DELETE', `/v1/keys/${target.id}`));
  const revokeKey = (): void => revoke.mutate(undefined, { onSuccess: onClose });
  return (
    <Dialog title={<Text>{`Revoke ${target.name}?`}</Text>} onClose={onClose}>
      <p>
        Whatever holds this key is refused from now on, in the console too. This cannot be undone.
      </p>
      <ErrorAlert error={revoke.error} />
      <div className="row">
        <button onClick={onClose}>Cancel</button>
        <button className="danger" disabled={revoke.isPending} onClick={revokeKey}>
          Revoke key
        </button>
      </div>
    </Dialog>
  );
}
