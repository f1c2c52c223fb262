import type { ReactNode } from 'react';
import {
  CartesianGrid,
  ReferenceLine,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  XAxis,
  YAxis,
} from 'recharts';
import type { SourceView } from '#contract';
import { DescriptionList, Table } from '../../parts/table.js';
import { formatPercent } from './percent.js';

type CalibrationView = NonNullable<SourceView['calibration']>;

export const Calibration = ({ calibration }: { calibration: CalibrationView }): ReactNode => {
  const bins = calibration.diagram.filter(({ count }) => count > 0);
  return (
    <div className="columns">
      <Diagram bins={bins} />
      <div className="stack">
        <DescriptionList>
          {{
            'Calibration error': (
              <>
                <strong>{(calibration.expected_error * 100).toFixed(1)} points</strong> on average
                between how sure it was and how often it was right
              </>
            ),
          }}
        </DescriptionList>
        <Table
          rows={bins}
          getKey={({ from }) => String(from)}
          columns={{
            Scores: ({ from, to }) => `${formatPercent(from)} to ${formatPercent(to)}`,
            Labels: ({ count }) => count.toLocaleString(),
            Claimed: ({ confidence }) => formatPercent(confidence),
            Right: ({ accuracy }) => formatPercent(accuracy),
          }}
        />
      </div>
    </div>
  );
};

const axisColor = 'var(--muted)';
const axis = {
  type: 'number' as const,
  domain: [0, 1],
  ticks: [0, 0.25, 0.5, 0.75, 1],
  tickFormatter: formatPercent,
  stroke: axisColor,
  tick: { fill: axisColor },
};

const Diagram = ({ bins }: { bins: CalibrationView['diagram'] }): ReactNode => (
  <figure className="calibration-diagram">
    <div role="img" aria-label="Reliability diagram. The table that follows has its figures.">
      <ResponsiveContainer height={280}>
        <ScatterChart accessibilityLayer={false} margin={{ top: 10, right: 20, bottom: 20 }}>
          <CartesianGrid stroke="var(--line)" />
          <XAxis
            {...axis}
            dataKey="confidence"
            label={{ value: 'How sure it was', position: 'bottom', fill: axisColor }}
          />
          <YAxis
            {...axis}
            dataKey="accuracy"
            width={70}
            label={{ value: 'How often right', angle: -90, dx: -24, fill: axisColor }}
          />
          <ReferenceLine
            segment={[
              { x: 0, y: 0 },
              { x: 1, y: 1 },
            ]}
            stroke={axisColor}
            strokeDasharray="4 4"
          />
          <Scatter data={bins} line fill="var(--accent)" isAnimationActive={false} />
        </ScatterChart>
      </ResponsiveContainer>
    </div>
    <figcaption className="muted">
      A point under the dashed line means that the source was surer than it should have been.
    </figcaption>
  </figure>
);
