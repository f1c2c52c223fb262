import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { PolicySummary, PolicyView } from '#contract';
import { useApiQuery, usePagedQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { Dialog } from '../../parts/forms.js';
import { Card, EmptyState, QueryResult } from '../../parts/page.js';
import { PagedTable } from '../../parts/table.js';
import { Code, Text, Time } from '../../parts/text.js';

interface VersionsProps {
  onOpen: (source: string) => void;
  hasEdits: boolean;
}

export function Versions(props: VersionsProps): ReactNode {
  const pages = usePagedQuery<PolicySummary>('/v1/policies');
  const [search, setSearch] = useSearchParams();
  const digest = search.get('version');
  return (
    <Card title="Stored versions">
      <PagedTable
        pages={pages}
        empty={<EmptyState title="No version is stored" />}
        getKey={(version) => version.digest}
        columns={{
          Version: (version) => (
            <>
              <Link to={`?version=${version.digest}`}>
                <Text>{version.label}</Text>
              </Link>{' '}
              {version.in_force && <Badge tone="good">in force</Badge>}
            </>
          ),
          'Put in force': ({ last_switch, first_used_at }) => (
            <>
              <Time at={last_switch?.at ?? first_used_at} />
              {last_switch && <Text>{`, by ${last_switch.by}`}</Text>}
            </>
          ),
        }}
      />
      {digest && <VersionDialog {...props} digest={digest} onClose={() => setSearch({})} />}
    </Card>
  );
}

function VersionDialog(props: VersionsProps & { digest: string; onClose: () => void }): ReactNode {
  const { digest, hasEdits, onOpen, onClose } = props;
  const query = useApiQuery<PolicyView>(`/v1/policies/${encodeURIComponent(digest)}`);
  const openInEditor = (): void => {
    onOpen(query.data!.source);
    onClose();
  };
  return (
    <Dialog title={<Text>{query.data?.label ?? 'Stored version'}</Text>} onClose={onClose}>
      <div className="row">
        <button onClick={onClose}>Close</button>
        <button className="primary" disabled={!query.data} onClick={openInEditor}>
          {hasEdits ? 'Replace my edits with this' : 'Open in the editor'}
        </button>
      </div>
      <QueryResult query={query}>{({ source }) => <Code>{source}</Code>}</QueryResult>
    </Dialog>
  );
}
