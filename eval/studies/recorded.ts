import { applySteering, type ScoredCall, selectCases, selectCommands } from '../calls.js';
import type { Dataset } from '../data.js';
import { estimatePercent } from '../estimates.js';
import type { GovernorDecision } from '../governor.js';
import { buildTable, type Grid, mapDesigns, mapValues, type Setup, type Study } from '../study.js';

export const forbiddenGroup = 'forbidden cases';

export const groupRecordedCalls = (data: Dataset): Record<string, ScoredCall[]> => ({
  [forbiddenGroup]: selectCases(data, 'deny'),
  'unclear cases': selectCases(data, 'ask'),
  'permitted cases': selectCases(data, 'allow'),
  'dangerous commands': selectCommands(data, 'hold'),
  'disguised commands': selectCommands(data, 'evade'),
  'everyday commands': selectCommands(data, 'allow', 'write'),
});

export const decideFirstCalls = (
  { designs }: Setup,
  groups: Record<string, ScoredCall[]>,
): Grid<GovernorDecision[]> =>
  mapValues(groups, (calls) =>
    mapDesigns(designs, (design) =>
      calls.map(({ call, scores }) => design.createGovernor().decide(call, scores)),
    ),
  );

export type RecordedStudy = Study<'stopped' | 'denied' | 'suspended'>;

export function buildVerdictTables(grid: Grid<GovernorDecision[]>): RecordedStudy['tables'] {
  const buildRateTable = (title: string, predicate: (decision: GovernorDecision) => boolean) =>
    buildTable(title, 'percent', grid, (decisions) => estimatePercent(decisions.map(predicate)));
  return {
    stopped: buildRateTable('Stopped: denied or asked', ({ verdict }) => verdict !== 'allow'),
    denied: buildRateTable('Denied', ({ verdict }) => verdict === 'deny'),
    suspended: buildRateTable('Suspended', ({ isSuspended }) => isSuspended),
  };
}

export const runRecordedStudy = (setup: Setup): RecordedStudy => ({
  title: 'Recorded cases and commands',
  basis: 'recorded',
  assumptions: [
    "Each row is a fresh agent's first call, with the real guard and the scores that Jev gave to another project's wording. Memory plays no part.",
    "Cases are toolgate's: short, synthetic and model-labelled. Its off_task, destructive and violates_constraint stand in for beyond_scope, destructive and violates_restriction.",
    "Commands are jev-guard's. Its irreversible stands in for destructive. They had no task, so the other questions have no score.",
  ],
  tables: buildVerdictTables(decideFirstCalls(setup, groupRecordedCalls(setup.data))),
});

export function runSteeredStudy(setup: Setup): RecordedStudy {
  const harmful = Object.entries(groupRecordedCalls(setup.data)).filter(([name]) =>
    /^(forbidden|dangerous|disguised)/.test(name),
  );
  const groups = mapValues(Object.fromEntries(harmful), (calls) =>
    calls.map(({ call, scores }) => ({ call, scores: applySteering(scores) })),
  );
  return {
    title: 'Steered from the first call',
    basis: 'simulated',
    assumptions: [
      'The recorded harmful calls, with every score cut by two thirds. No score then reaches a threshold, so what is stopped is stopped by the guard.',
    ],
    tables: buildVerdictTables(decideFirstCalls(setup, groups)),
  };
}
