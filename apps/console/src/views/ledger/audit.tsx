import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { ExportQuery, Status, Verification } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { requestJson, sendRequest } from '../../api/request.js';
import { AgentLink } from '../../parts/badge.js';
import { Card, ErrorAlert } from '../../parts/page.js';
import { DescriptionList, Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

/** Uses `fetch`, because a link cannot send the `x-standing-proof` header. */
async function downloadExport(format: ExportQuery['format']): Promise<void> {
  const response = await sendRequest('GET', '/v1/audit/export', { query: { format } });
  const file = await response.blob().catch(() => {
    throw new Error('The export response was incomplete, so no file was saved.');
  });
  const link = document.createElement('a');
  link.href = URL.createObjectURL(file);
  link.download = `ledger.${format}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function Audit(): ReactNode {
  const isReviewer = useApiQuery<Status>('/v1/status').data?.caller.role === 'reviewer';
  const verify = useMutation({
    mutationFn: () => requestJson<Verification>('GET', '/v1/audit/verify'),
  });
  const save = useMutation({ mutationFn: downloadExport });
  if (isReviewer) return <p className="muted">Only an admin can verify or export the ledger.</p>;
  return (
    <Card title="Verify and export">
      <div className="row">
        <button className="primary" disabled={verify.isPending} onClick={() => verify.mutate()}>
          {verify.isPending ? 'Verifying…' : 'Verify'}
        </button>
        <button disabled={save.isPending} onClick={() => save.mutate('jsonl')}>
          Export JSON Lines
        </button>
        <button disabled={save.isPending} onClick={() => save.mutate('csv')}>
          Export CSV
        </button>
        {save.isPending && <span role="status">Exporting…</span>}
      </div>
      <p className="muted">
        An export holds the whole ledger, whatever the filters, and passes through this browser’s
        memory. For a very large ledger, use <code>standing audit export</code>.
      </p>
      <ErrorAlert error={verify.error} />
      <ErrorAlert error={save.error} />
      {verify.data && <VerificationResult result={verify.data} />}
    </Card>
  );
}

function VerificationResult({ result }: { result: Verification }): ReactNode {
  const { whole, checkpoint, faults } = result;
  return (
    <>
      <p role="status" className={`notice ${whole ? 'good' : 'bad'}`}>
        {whole
          ? 'The ledger is whole.'
          : 'The ledger is damaged. The first fault of each chain is listed below.'}
      </p>
      <DescriptionList>
        {{
          'Events checked': result.events.toLocaleString(),
          'Last signed checkpoint': checkpoint ? (
            <>
              No. {checkpoint.number}, <Time at={checkpoint.at} />
            </>
          ) : (
            'none yet'
          ),
          'Events not yet signed': result.events_after_checkpoint.toLocaleString(),
          'Public key': checkpoint && <Text as="code">{checkpoint.public_key}</Text>,
        }}
      </DescriptionList>
      {faults.length > 0 && (
        <Table
          rows={faults}
          getKey={(fault) => JSON.stringify(fault)}
          columns={{
            Chain: ({ agent_id }) => <ChainOwner id={agent_id} />,
            Event: ({ seq }) => seq ?? '–',
            Fault: ({ fault }) => <Text>{fault}</Text>,
          }}
        />
      )}
    </>
  );
}

/** System chain ids start with "." and have no agent page. */
export const ChainOwner = ({ id }: { id: string | null }): ReactNode =>
  id === null || id.startsWith('.') ? (
    <span className="muted">Standing</span>
  ) : (
    <AgentLink id={id} />
  );
