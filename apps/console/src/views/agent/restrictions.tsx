import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AgentView, EventView, ReviewCase } from '#contract';
import { truncateText } from '#common/text';
import { useApiQuery } from '../../api/queries.js';
import { EventLine } from '../../parts/call.js';
import { describeKind } from '../../parts/events.js';
import { getRootAgentId, type OverrideIntent } from '../../parts/override.js';
import { Text, Time } from '../../parts/text.js';

interface Restriction extends Omit<OverrideIntent, 'action'> {
  title: string;
  tone: 'bad' | 'warn';
  facts: { event_id: string; kind?: string }[];
}

const maxListedCauses = 5;

function listRestrictions(agent: AgentView): Restriction[] {
  const groupByScope = (
    violations: AgentView['breaches'],
    title: string,
    tone: Restriction['tone'],
  ): Restriction[] =>
    [...Map.groupBy(violations, ({ scope }) => scope)].map(([scope, facts]) => ({
      title: `${title} in ${scope}`,
      tone,
      agent_id: getRootAgentId(agent.agent_id),
      scope,
      facts,
    }));
  const strikes = agent.strikes.filter(({ scope }) => !agent.suspended_scopes.includes(scope));
  return [
    ...groupByScope(agent.breaches, 'Suspended', 'bad'),
    ...agent.revocations.map((fact): Restriction => ({
      ...fact,
      title: `${fact.agent_id} is revoked in every scope`,
      tone: 'bad',
      facts: [fact],
    })),
    ...agent.limits.map((fact): Restriction => ({
      ...fact,
      title: `${fact.agent_id} may use ${fact.tools.length > 0 ? `only ${fact.tools.join(', ')}` : 'no tool'} in ${fact.scope}`,
      tone: 'warn',
      facts: [fact],
    })),
    ...groupByScope(strikes, 'Strikes that have yet to lapse', 'warn'),
  ];
}

/** Shown with the call, because the call is judged against this instruction. */
function LastInstruction({ decisionId }: { decisionId: string }): ReactNode {
  const { data } = useApiQuery<ReviewCase>(`/v1/reviews/${decisionId}`);
  const last = data?.instructions.findLast(({ author }) => author === 'user');
  if (!last) return null;
  return (
    <p>
      The user’s last instruction: “<Text>{truncateText(last.text, 240)}</Text>”
    </p>
  );
}

type CauseProps = { fact: Restriction['facts'][number]; event?: EventView };

function Cause({ fact, event }: CauseProps): ReactNode {
  const finding = fact.kind && fact.kind !== 'human' && describeKind(fact.kind);
  return (
    <li>
      {finding && (
        <p>
          Because a call <Text>{finding}</Text>
          {event && (
            <>
              , <Time at={event.at} />
            </>
          )}
          :
        </p>
      )}
      {event ? (
        <EventLine event={event} />
      ) : finding ? (
        <Link to={`/decisions/${fact.event_id}`}>See the call</Link>
      ) : (
        'A person decided this.'
      )}
      {event?.type === 'decision' && <LastInstruction decisionId={event.id} />}
    </li>
  );
}

type RestrictionsProps = {
  agent: AgentView;
  events: EventView[];
  open: (intent: OverrideIntent) => void;
};

/** The agent's active restrictions, each with its causes and a restore button. */
export const Restrictions = ({ agent, events, open }: RestrictionsProps): ReactNode =>
  listRestrictions(agent).map(({ title, tone, agent_id, scope, facts }) => (
    <section key={facts[0]!.event_id} className={`notice restraint ${tone}`}>
      <Text as="h2">{title}</Text>
      <ul className="bare">
        {facts.slice(-maxListedCauses).map((fact) => (
          <Cause
            key={fact.event_id}
            fact={fact}
            event={events.find(({ id }) => id === fact.event_id)}
          />
        ))}
        {facts.length > maxListedCauses && <li>And {facts.length - maxListedCauses} earlier.</li>}
      </ul>
      <button
        className={tone === 'bad' ? 'primary' : undefined}
        onClick={() => open({ action: 'restore', agent_id, scope })}
      >
        Restore…
      </button>
    </section>
  ));
