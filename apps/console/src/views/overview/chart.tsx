import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Stats } from '#contract';
import { Badge } from '../../parts/badge.js';

const tick = { fill: 'var(--muted)', fontSize: 12 };
const tooltipStyle = { background: 'var(--card)', borderColor: 'var(--line)', padding: '0 0.5rem' };
const compactNumberFormat = new Intl.NumberFormat('en', { notation: 'compact' });
const verdictColors = [
  ['allow', 'var(--good)'],
  ['ask', 'var(--warn)'],
  ['deny', 'var(--bad)'],
] as const;

/** One chart and scale per verdict: in a stacked chart the few denials would be invisible. */
export function Chart({ stats: { steps, step_seconds } }: { stats: Stats }): ReactNode {
  const timeFormat = new Intl.DateTimeFormat(undefined, {
    ...(step_seconds > 3_600 && { weekday: 'short' }),
    hour: 'numeric',
    minute: '2-digit',
  });
  const formatTime = (at: unknown): string => timeFormat.format(new Date(at as string));
  return verdictColors.map(([verdict, fill]) => {
    const peak = steps.reduce((most, step) => (step[verdict] > most[verdict] ? step : most));
    const maximum = peak[verdict];
    const summary = maximum ? `most at ${formatTime(peak.at)}, with ${maximum}` : 'none';
    const hasAxis = verdict === 'deny';
    return (
      <figure key={verdict} role="img" aria-label={`${verdict} over time: ${summary}`}>
        <Badge>{verdict}</Badge>
        <BarChart
          responsive
          width="100%"
          height={hasAxis ? 94 : 64}
          data={steps}
          accessibilityLayer={false}
          margin={{ top: 8, bottom: 8 }}
        >
          <CartesianGrid vertical={false} stroke="var(--line)" />
          <XAxis
            dataKey="at"
            hide={!hasAxis}
            tickFormatter={formatTime}
            tick={tick}
            minTickGap={48}
            stroke="var(--line)"
          />
          <YAxis
            width={40}
            domain={[0, maximum || 1]}
            ticks={[0, maximum || 1]}
            interval={0}
            tickFormatter={(count: number) => compactNumberFormat.format(count)}
            tick={tick}
            axisLine={false}
            tickLine={false}
          />
          <Tooltip
            isAnimationActive={false}
            labelFormatter={formatTime}
            cursor={{ fill: 'var(--sunk)' }}
            contentStyle={tooltipStyle}
          />
          <Bar dataKey={verdict} fill={fill} isAnimationActive={false} />
        </BarChart>
      </figure>
    );
  });
}
