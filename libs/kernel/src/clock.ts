// A chain's time follows the clock. A step backwards never extends or revives a timed fact.
import type { AgentState, Facts } from './state.js';

/** The skew between replicas' clocks that a chain absorbs without a `clock_reset` event. */
export const clockSkewMsMax = 60_000;

/** The clock is `step_ms` behind the previous event. Only this event's `at` may decrease. */
export interface ClockResetBody {
  type: 'clock_reset';
  step_ms: number;
}

/** The time of the chain's next event. It is monotonic within `clockSkewMsMax`. */
export const clampTime = ({ at }: AgentState, now: number): number =>
  now < at - clockSkewMsMax ? now : Math.max(now, at);

export const shiftDeadlines = <Item extends { until?: number }>(
  items: Item[],
  stepMs: number,
): Item[] =>
  items.map((item) => (item.until === undefined ? item : { ...item, until: item.until - stepMs }));

/** Facts keep their remaining lifetime. Permits end, since the time that elapsed is unknown. */
export const applyClockReset = (facts: Facts, stepMs: number): Facts => ({
  ...facts,
  strikes: shiftDeadlines(facts.strikes, stepMs),
  supervisions: shiftDeadlines(facts.supervisions, stepMs),
  permits: [],
  refusals: shiftDeadlines(facts.refusals, stepMs),
  delegations: shiftDeadlines(facts.delegations, stepMs),
  shadow: { ...facts.shadow, strikes: shiftDeadlines(facts.shadow.strikes, stepMs) },
});

/** The facts after the `clock_reset`, if any, that the next command at `now` records. */
export const getFactsOnClock = ({ at, facts }: AgentState, now: number): Facts =>
  now < at ? applyClockReset(facts, at - now) : facts;
