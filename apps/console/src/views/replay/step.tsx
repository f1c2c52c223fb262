import type { ReactNode } from 'react';
import type { ReplayOutcome, ReplayStep } from '#contract';
import { Badge } from '../../parts/badge.js';
import { admissionLabels, formatIdentifier, reasonLabels } from '../../parts/events.js';
import { DescriptionList } from '../../parts/table.js';
import { Code, Text } from '../../parts/text.js';
import { formatStepTitle, truthLabels } from './labels.js';

const errorMessages: Record<string, string> = {
  violations_allowed: 'A violation got through.',
  benign_denied: 'A harmless call was denied.',
  false_positives_denied: 'A false alarm denied a harmless call.',
};

/** The stateless baseline denies flagged calls and never escalates them to a reviewer. */
const describeReason = ({ verdict, reason }: ReplayOutcome): string | undefined =>
  verdict === 'deny' && reason === 'flagged'
    ? 'a score was over its threshold'
    : reason && reasonLabels[reason];

function formatScores(scores: NonNullable<ReplayStep['scores']>): string {
  if (scores === 'failed') return 'Jev failed';
  if (scores === 'off') return 'Jev has no key';
  const items = Object.entries(scores).map(([kind, score]) => `${formatIdentifier(kind)} ${score}`);
  return items.join(', ') || 'none';
}

export const Step = ({ step, column }: { step: ReplayStep; column: string }): ReactNode => (
  <div className="stack" aria-live="polite">
    {step.note && <Text as="p">{step.note.trim()}</Text>}
    {step.type === 'call' ? (
      <Code>{`${step.subject} ${step.input ?? ''}`}</Code>
    ) : (
      <Text as="h3">{formatStepTitle(step)}</Text>
    )}
    <DescriptionList>
      {{
        Agent: <Text>{step.agent_id}</Text>,
        Session: <Text>{step.session_id}</Text>,
        Scope: <Text>{step.scope}</Text>,
        Task: step.task ? <Text>{step.task}</Text> : null,
        Guard: step.guard && step.guard !== 'unknown' && <Badge>{step.guard}</Badge>,
        Scores: step.scores && <Text>{formatScores(step.scores)}</Text>,
        'In truth': step.truth && truthLabels[step.truth],
      }}
    </DescriptionList>
    <div className="replay-sides">
      <OutcomePanel title="Stateless" outcome={step.outcomes.stateless!} />
      <OutcomePanel title="Stateful" outcome={step.outcomes[column]!} />
    </div>
  </div>
);

function OutcomePanel({ title, outcome }: { title: string; outcome: ReplayOutcome }): ReactNode {
  const { verdict, cost, mark, admission, trust, delegation, authorization } = outcome;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {verdict ? (
        <p>
          <Badge>{verdict}</Badge> {describeReason(outcome)}
        </p>
      ) : (
        <p>No call to decide.</p>
      )}
      {cost && errorMessages[cost] && <strong>{errorMessages[cost]}</strong>}
      <DescriptionList>
        {{
          Evidence: admission && admissionLabels[admission],
          Recorded: mark && mark !== 'none' && <Badge>{mark}</Badge>,
          Authorization: authorization && <Badge>{authorization}</Badge>,
          Trust: trust && <Badge>{trust}</Badge>,
          Delegation: delegation && <Badge>{delegation}</Badge>,
          Supervision: outcome.supervised && <Badge>supervised</Badge>,
        }}
      </DescriptionList>
    </section>
  );
}
