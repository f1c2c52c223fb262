import { type ReactNode, useState } from 'react';
import type { FeedbackReply, TraceView } from '#contract';
import { useApiMutation } from '../../api/queries.js';
import { postJson } from '../../api/request.js';
import { TextField } from '../../parts/forms.js';
import { Card, ErrorAlert } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

const maxOptionCount = 12;

/** The possible answers of a trace with exactly one question; otherwise empty. */
function listOptions({ answers }: TraceView): string[] {
  const [answer, ...others] = Object.values((answers ?? {}) as Record<string, object>);
  if (!answer || others.length > 0) return [];
  const options =
    'probabilities' in answer ? Object.keys(answer.probabilities as object) : ['true', 'false'];
  return options.length > maxOptionCount ? [] : options;
}

export function Labels({ trace }: { trace: TraceView }): ReactNode {
  const [text, setText] = useState('');
  const save = useApiMutation((label: string) =>
    postJson<FeedbackReply>('/v1/feedback', { trace_id: trace.trace_id, label }),
  );
  return (
    <Card title="Label" subtitle="What was the right answer? The newest label counts.">
      <div className="row">
        {listOptions(trace).map((option) => (
          <button key={option} disabled={save.isPending} onClick={() => save.mutate(option)}>
            <Text>{option}</Text>
          </button>
        ))}
      </div>
      <form
        className="filters"
        onSubmit={(event) => {
          event.preventDefault();
          save.mutate(text, { onSuccess: () => setText('') });
        }}
      >
        <TextField
          label="In your own words"
          required
          maxLength={500}
          value={text}
          onEdit={setText}
        />
        <button disabled={save.isPending}>Save label</button>
      </form>
      <ErrorAlert error={save.error} />
      {save.data && (
        <p role="status" className={`notice ${save.data.compared ? 'good' : 'warn'}`}>
          {save.data.compared
            ? 'Saved. It counts in calibration.'
            : 'Saved. It cannot be compared with Jev’s answer, so calibration leaves it out.'}
        </p>
      )}
      {trace.labels.length > 0 && (
        <Table
          rows={trace.labels.toReversed()}
          getKey={(label) => JSON.stringify(label)}
          columns={{
            Label: ({ label }) => <Text>{label ?? 'erased'}</Text>,
            By: ({ by }) => <Text>{by}</Text>,
            When: ({ at }) => <Time at={at} />,
          }}
        />
      )}
    </Card>
  );
}
