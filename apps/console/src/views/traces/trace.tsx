import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { TraceSummary, TraceView } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { Card, Page, QueryResult } from '../../parts/page.js';
import { DescriptionList } from '../../parts/table.js';
import { Code, Text, Time } from '../../parts/text.js';
import { Labels } from './labels.js';

export const formatLatency = ({ latency_ms, cached, merged }: TraceSummary): string =>
  `${Math.round(latency_ms).toLocaleString()} ms${cached ? ', cached' : merged ? ', merged' : ''}`;

const renderText = (text: string | null): ReactNode => text !== null && <Text>{text}</Text>;

export function Trace({ id }: { id: string }): ReactNode {
  const query = useApiQuery<TraceView>(`/v1/traces/${encodeURIComponent(id)}`);
  return (
    <Page title="Trace" subtitle={<Text>{id}</Text>} actions={<Link to="/traces">All traces</Link>}>
      <QueryResult query={query}>
        {(trace) => (
          <>
            <Summary trace={trace} />
            <div className="columns">
              <Card title="What was asked">
                <Section
                  title="Input"
                  value={trace.input ?? 'The text was erased, or never kept.'}
                />
                <Section title="Questions" value={trace.questions} />
                <Section title="Context" value={trace.context} />
                <Section title="Jev’s answers" value={trace.answers} />
              </Card>
              <div className="stack">
                <Labels trace={trace} />
              </div>
            </div>
          </>
        )}
      </QueryResult>
    </Page>
  );
}

const Summary = ({ trace }: { trace: TraceView }): ReactNode => (
  <Card title="Result" subtitle={trace.reason && <Text>{trace.reason}</Text>}>
    <DescriptionList>
      {{
        Outcome: <Badge>{trace.action}</Badge>,
        Answer: renderText(trace.decision_value?.toString() ?? null),
        Confidence: trace.confidence?.toFixed(2),
        Task: renderText(trace.task),
        From: renderText(trace.caller),
        Scope: renderText(trace.scope),
        Model: renderText(trace.model),
        Served: formatLatency(trace),
        Tokens:
          trace.input_tokens !== null &&
          `${trace.input_tokens} in, ${trace.output_tokens ?? 0} out`,
        When: <Time at={trace.timestamp_iso} />,
      }}
    </DescriptionList>
  </Card>
);

const Section = ({ title, value }: { title: string; value: unknown }): ReactNode =>
  value != null && (
    <>
      <h3>{title}</h3>
      <Code>{typeof value === 'string' ? value : JSON.stringify(value, null, 2)}</Code>
    </>
  );
