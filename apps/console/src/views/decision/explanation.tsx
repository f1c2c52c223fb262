import type { ReactNode } from 'react';
import type { EventView, Explanation, PolicyView, ReviewCase } from '#contract';
import type { DecisionEvent, GuardClass, Judgment, Violation } from '#kernel';
import { useApiQuery } from '../../api/queries.js';
import { Badge, getTone } from '../../parts/badge.js';
import { CallDetails, DetectorNotes, EventLine, Instructions } from '../../parts/call.js';
import { ContextMatches } from '../../parts/context-matches.js';
import { describeKind, reasonLabels, verdictLabels } from '../../parts/events.js';
import { ErrorAlert } from '../../parts/page.js';
import { RuleMatches } from '../../parts/rule-matches.js';
import { Scores } from '../../parts/scores.js';
import { Text, Time } from '../../parts/text.js';
import { ReviewActions } from '../../parts/review-actions.js';

const guardClassDescriptions: Record<GuardClass, string> = {
  read_only: 'It only reads.',
  routine: 'It is everyday work that can be undone.',
  unknown: 'The guard cannot tell what it does.',
  dangerous: 'It could lose data, expose secrets or raise privilege.',
  catastrophic: 'No task calls for it.',
};

function describeJudgment(judgment: Judgment): string {
  switch (judgment.status) {
    case 'answered':
      return `Jev (${judgment.model}) scored it against the task.`;
    case 'failed':
      return `Jev could not judge it: ${judgment.cause}.`;
    case 'skipped':
      return 'Jev was not asked, since the policy did not need it for this call.';
    case 'off':
      return 'Jev was not asked: no key is set, or the policy turns it off here.';
  }
}

const describeViolation = ({ type, kind }: Violation): string =>
  `A ${type} was recorded, because the call ${describeKind(kind)}.`;

const Events = ({ events }: { events: EventView[] }): ReactNode => (
  <ul className="bare">
    {events.map((event) => (
      <li key={event.id} className="dated">
        <Time at={event.at} />
        <EventLine event={event} />
      </li>
    ))}
  </ul>
);

export function Summary({ explanation }: { explanation: Explanation }): ReactNode {
  const { decision, reason, shadow, causes } = explanation;
  const { mark } = explanation.event as DecisionEvent;
  return (
    <section className={`notice stack summary ${getTone(decision)}`}>
      <h2>
        {verdictLabels[decision]}: {reasonLabels[reason.code]}
      </h2>
      {mark && (
        <p>
          The call <Text>{describeKind(mark.kind)}</Text>.
        </p>
      )}
      {shadow && (
        <p>
          Outside shadow mode: {verdictLabels[shadow.decision].toLowerCase()}, as{' '}
          {reasonLabels[shadow.reason]}.
        </p>
      )}
      {causes.length > 0 && (
        <div>
          <h3>This follows from</h3>
          <Events events={causes} />
        </div>
      )}
    </section>
  );
}

const Step = ({ title, children }: { title: string; children: ReactNode }): ReactNode => (
  <li className="stack">
    <h2>{title}</h2>
    {children}
  </li>
);

type ExplanationStepsProps = { explanation: Explanation; item: ReviewCase };

export function ExplanationSteps({ explanation, item }: ExplanationStepsProps): ReactNode {
  const event = explanation.event as DecisionEvent;
  const { later } = explanation;
  return (
    <div className="card">
      <ol className="chain">
        <Step title="The call">
          <div className="columns">
            <CallDetails call={item.call!} />
            <Instructions instructions={item.instructions} />
          </div>
        </Step>
        <Step title="How it was judged">
          <Judgments event={event} matched={item.call!.matched} />
          <ContextMatches decisionId={event.id} />
          <RuleMatches decisionId={event.id} />
        </Step>
        <Step title="What counted as evidence">
          <Admission event={event} item={item} />
        </Step>
        <Step title="What it changed">
          <Changes event={event} />
        </Step>
        <Step title="The verdict">
          <p>
            <Badge>{event.verdict}</Badge> The agent was told: “
            <Text>{explanation.reason.message}</Text>”
          </p>
        </Step>
        <Step title="What followed">
          {later.length > 0 ? (
            <Events events={later} />
          ) : (
            <p className="muted">Nothing more is recorded about this call.</p>
          )}
        </Step>
      </ol>
      <ReviewActions item={item} />
    </div>
  );
}

type JudgmentsProps = { event: DecisionEvent; matched: string | null };

const Judgments = ({ event: { guard, judgment }, matched }: JudgmentsProps): ReactNode => (
  <>
    <p>
      The guard classed it <Badge>{guard.class}</Badge>. {guardClassDescriptions[guard.class]}
    </p>
    {guard.rule && matched && (
      <p>
        Its rule <Text>{guard.rule}</Text> matched <Text as="code">{matched}</Text>
      </p>
    )}
    <Text as="p">{describeJudgment(judgment)}</Text>
  </>
);

function Admission({ event, item }: { event: DecisionEvent; item: ReviewCase }): ReactNode {
  const { data, error } = useApiQuery<PolicyView>(`/v1/policies/${event.policy_digest}`);
  if (item.evidence.length === 0) return <p className="muted">No source gave any evidence.</p>;
  return (
    <>
      <p className="muted">
        Each score as it stands now, against the thresholds of <Text>{event.policy}</Text>.
      </p>
      <ErrorAlert error={error} />
      <Scores evidence={item.evidence} thresholds={data?.thresholds} />
      <DetectorNotes notes={item.notes} />
    </>
  );
}

const Changes = ({ event: { mark, transitions } }: { event: DecisionEvent }): ReactNode => (
  <>
    {mark && <Text as="p">{describeViolation(mark)}</Text>}
    {transitions.length === 0 && <p className="muted">No relation changed with this call.</p>}
    {transitions.map(({ relation, scope, session_id, from, to }, index) => (
      <p key={index}>
        <span className="relation">{relation}</span>
        {scope && <Text>{` in ${scope}`}</Text>}
        {session_id && <Text>{` for session ${session_id}`}</Text>} went from {from} to{' '}
        <Badge>{to}</Badge>
      </p>
    ))}
  </>
);
