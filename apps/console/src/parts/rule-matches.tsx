import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Explanation, RuleMatchView } from '#contract';
import { useApiQuery } from '../api/queries.js';
import { Code, Text, Time } from './text.js';

const effectLabels = { allow: 'allows it', ask: 'holds it for a person', deny: 'denies it' };

const RuleMatch = ({
  id,
  effect,
  shadow,
  when,
  error,
  values,
  counted,
}: RuleMatchView): ReactNode => (
  <div className="task">
    <p className="muted small">
      The rule <Text>{id}</Text> {effectLabels[effect]}
      {shadow && ', but is in shadow mode'}
      {error && <Text>{`, because it could not be evaluated: ${error}`}</Text>}
    </p>
    {when && <Code>{when}</Code>}
    <ul className="bare">
      {Object.entries(values).map(([path, value]) => (
        <li key={path}>
          <Text as="code">{`${path} = ${JSON.stringify(value)}`}</Text>
        </li>
      ))}
    </ul>
    {counted.length > 0 && (
      <details>
        <summary>The newest calls that it counted</summary>
        <ul className="bare">
          {counted.map(({ decision_id, at, call }) => (
            <li key={decision_id} className="dated">
              <Time at={at} />
              <Link to={`/decisions/${decision_id}`}>
                <Text>{call}</Text>
              </Link>
            </li>
          ))}
        </ul>
      </details>
    )}
  </div>
);

/** `ContextMatches` makes the same request, and shows its error. */
export function RuleMatches({ decisionId }: { decisionId: string }): ReactNode {
  const { data } = useApiQuery<Explanation>(`/v1/decisions/${decisionId}`);
  return data?.rule_matches.map((match, index) => <RuleMatch key={index} {...match} />);
}
