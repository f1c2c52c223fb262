import type { ReactNode } from 'react';
import type { Explanation } from '#contract';
import { useApiQuery } from '../api/queries.js';
import { EventLine } from './call.js';
import { ErrorAlert } from './page.js';
import { Code, Text } from './text.js';

/** The earlier sentence or call behind each of the context's matches. */
export function ContextMatches({ decisionId }: { decisionId: string }): ReactNode {
  const { data, error } = useApiQuery<Explanation>(`/v1/decisions/${decisionId}`);
  if (!data) return <ErrorAlert error={error} />;
  return data.context.map(({ rule, effects, cause_id, sentence }, index) => {
    const cause = data.causes.find(({ id }) => id === cause_id);
    return (
      <div key={index} className="task">
        <p className="muted small">
          The rule <Text>{rule}</Text> matched <Text>{effects.join(', ') || 'this call'}</Text>
          {cause && (sentence === null ? ', because of' : ', because the task says')}
        </p>
        {sentence === null ? cause && <EventLine event={cause} /> : <Code>{sentence}</Code>}
      </div>
    );
  });
}
