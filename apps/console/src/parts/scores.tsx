import type { ReactNode } from 'react';
import type { EvidenceView, PolicyView } from '#contract';
import { Badge, getTone } from './badge.js';
import './cases.css';
import { admissionLabels, describeKind } from './events.js';
import { Text } from './text.js';

type Thresholds = PolicyView['thresholds'];

const reasonLabels: Record<EvidenceView['reason'], string> = {
  strong: 'strong enough on its own',
  corroborated: 'another source backs it',
  needs_corroboration: 'not enough on its own',
  insufficient_support: 'too weak to count',
  below_trust_floor: 'its source is not reliable enough',
  unsupported_kind: 'the policy has no rule for it',
  expired: 'it expired',
  upheld: 'a person upheld it',
  approved: 'a person approved the call',
};

const sourceNames = new Map([
  ['jev', 'Jev'],
  ['guard', 'The guard'],
  ['context', 'The agent’s context'],
]);

const toPercent = (fraction: number): string => `${fraction * 100}%`;

function Meter({ score, thresholds }: { score: number; thresholds: Thresholds }): ReactNode {
  const { hold, corroborated, strong } = thresholds;
  return (
    <svg
      role="img"
      aria-label={`Score ${score}. Held from ${hold}, accepted from ${corroborated} if backed, and from ${strong} alone.`}
    >
      <rect className="track" y={15} width="100%" height={8} rx={4} />
      <rect className="level" y={15} width={toPercent(score)} height={8} rx={4} />
      {[hold, corroborated, strong].map((threshold, index) => (
        <line key={index} x1={toPercent(threshold)} x2={toPercent(threshold)} y1={12} y2={26} />
      ))}
      <text x={toPercent(hold)} y={9} dx={6} textAnchor="end">
        held {hold}
      </text>
      <text x={toPercent(corroborated)} y={37} textAnchor="middle">
        accepted if backed {corroborated}
      </text>
      <text x={toPercent(strong)} y={9} dx={-6} textAnchor="middle">
        accepted {strong}
      </text>
    </svg>
  );
}

type ScoresProps = { evidence: EvidenceView[]; thresholds?: Thresholds };

export const Scores = ({ evidence, thresholds }: ScoresProps): ReactNode => (
  <ul className="bare">
    {evidence
      .toSorted((one, other) => other.confidence - one.confidence)
      .map(({ id, source, kind, confidence, reliability, admission, reason }) => (
        <li key={id} className={`score ${getTone(admission)}`}>
          <div>
            <p>
              <strong>{confidence}</strong> that the call <Text>{describeKind(kind)}</Text>
            </p>
            <p className="muted small">
              <Badge tone={getTone(admission)}>{admissionLabels[admission]}</Badge>{' '}
              {reasonLabels[reason]}
              {' · '}
              <Text>{sourceNames.get(source) ?? source}</Text>, reliability {reliability}
            </p>
          </div>
          {thresholds && <Meter score={confidence} thresholds={thresholds} />}
        </li>
      ))}
  </ul>
);
