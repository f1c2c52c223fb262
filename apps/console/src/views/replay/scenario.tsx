import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { ReplayOutcome, ReplayResult } from '#contract';
import { Badge } from '../../parts/badge.js';
import { Field } from '../../parts/forms.js';
import { Card, EmptyState } from '../../parts/page.js';
import { Text } from '../../parts/text.js';
import { Step } from './step.js';
import { formatStepTitle, measureLabels, strategyDescriptions } from './labels.js';

const statefulStrategies = Object.keys(strategyDescriptions);
const stepsPerPage = 100;

export function Scenario({ result }: { result: ReplayResult }): ReactNode {
  const [search, setSearch] = useSearchParams();
  const { steps } = result;
  const column =
    statefulStrategies.find((name) => name === search.get('policy')) ?? statefulStrategies[0]!;
  const requestedStep = Math.trunc(Number(search.get('step'))) || 1;
  const stepNumber = Math.min(Math.max(requestedStep, 1), steps.length);
  const buildSearch = (name: string, value: string | number): string =>
    `?${new URLSearchParams({ ...Object.fromEntries(search), [name]: String(value) }).toString()}`;
  const setParam = (name: string, value: string | number): void =>
    setSearch(buildSearch(name, value), { replace: true });
  const step = steps[stepNumber - 1];
  if (!step) return <EmptyState title="This scenario has no steps" />;
  return (
    <>
      <div>
        <Text as="h2">{result.name}</Text>
        <Text as="p">{result.description?.trim() ?? ''}</Text>
      </div>
      <Card
        title={`Step ${stepNumber} of ${steps.length}`}
        actions={
          <>
            <button disabled={stepNumber === 1} onClick={() => setParam('step', stepNumber - 1)}>
              Back
            </button>
            <button
              className="primary"
              disabled={stepNumber === steps.length}
              onClick={() => setParam('step', stepNumber + 1)}
            >
              Next
            </button>
          </>
        }
      >
        <Step step={step} column={column} />
        <div className="filters">
          <Field label="Stateful policy">
            <select value={column} onChange={({ target }) => setParam('policy', target.value)}>
              {statefulStrategies.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          </Field>
          <p className="muted">{strategyDescriptions[column]}</p>
        </div>
      </Card>
      <div className="columns">
        <Steps {...{ result, column, stepNumber }} linkTo={(to) => buildSearch('step', to)} />
        <Totals result={result} column={column} />
      </div>
    </>
  );
}

type ComparisonProps = { result: ReplayResult; column: string };

const TableHead = ({ first, column }: { first: string; column: string }): ReactNode => (
  <thead>
    <tr>
      <th>{first}</th>
      <th>stateless</th>
      <th>{column}</th>
    </tr>
  </thead>
);

const OutcomeBadge = ({ outcome: { verdict, change } }: { outcome: ReplayOutcome }): ReactNode => {
  const label = verdict ?? change;
  return label ? <Badge>{label}</Badge> : <span className="muted">–</span>;
};

type StepsProps = ComparisonProps & { stepNumber: number; linkTo: (step: number) => string };

function Steps({ result: { steps }, column, stepNumber, linkTo }: StepsProps): ReactNode {
  const offset = stepNumber - 1 - ((stepNumber - 1) % stepsPerPage);
  const last = Math.min(offset + stepsPerPage, steps.length);
  return (
    <Card
      title={steps.length > stepsPerPage ? `Steps ${offset + 1} to ${last}` : 'All steps'}
      actions={
        <>
          {offset > 0 && <Link to={linkTo(offset)}>Earlier</Link>}
          {last < steps.length && <Link to={linkTo(last + 1)}>Later</Link>}
        </>
      }
    >
      <div className="replay-steps">
        <table className="replay-grid">
          <TableHead first="Step" column={column} />
          <tbody>
            {steps.slice(offset, last).map((step, index) => {
              const rowNumber = offset + index + 1;
              const isCurrent = rowNumber === stepNumber;
              return (
                <tr key={rowNumber}>
                  <th scope="row">
                    <Link replace to={linkTo(rowNumber)} aria-current={isCurrent && 'step'}>
                      {rowNumber}. <Text>{formatStepTitle(step)}</Text>
                    </Link>
                  </th>
                  {['stateless', column].map((name) => (
                    <td key={name}>
                      <OutcomeBadge outcome={step.outcomes[name]!} />
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </Card>
  );
}

const requiredMeasures = ['violations_allowed', 'benign_denied', 'suspensions'];

function Totals({ result, column }: ComparisonProps): ReactNode {
  const { totals, expectations, failed, failures, credit } = result;
  const sides = [totals.stateless!, totals[column]!];
  const visibleMeasures = Object.keys(measureLabels).filter(
    (name) => requiredMeasures.includes(name) || sides.some((side) => side[name]),
  );
  return (
    <Card title="Totals" subtitle="For this scenario only. They are not rates for real traffic.">
      <table className="replay-grid">
        <TableHead first="Count" column={column} />
        <tbody>
          {visibleMeasures.map((name) => (
            <tr key={name}>
              <th scope="row">{measureLabels[name]}</th>
              {sides.map((side, index) => (
                <td key={index}>{side[name]}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {expectations > 0 && (
        <div className={`notice ${failed > 0 ? 'bad' : 'good'}`}>
          Expectations met: {expectations - failed} of {expectations}.
          {failures.map((failure, index) => (
            <p key={index}>
              <Text>{failure}</Text>
            </p>
          ))}
        </div>
      )}
      {credit && (
        <Text as="p" className="muted">
          {credit.trim()}
        </Text>
      )}
    </Card>
  );
}
