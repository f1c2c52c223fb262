import type { StoppedCall } from '#simulation/history';
import type { ReplayReport, ScenarioResult } from '#simulation/replay';
import type { BarPlot, ReportDocument, ReportSection } from '#simulation/report';
import {
  buildHistoryNotes,
  buildTotalRows,
  formatHistorySummary,
  formatMinute,
  formatOmittedStops,
  type HistoryView,
  listNotableStops,
  listStopCauses,
} from './format-history.js';
import { buildMeasureRows, formatExpectations } from './format-scenarios.js';
import { formatStepOutcome, listStepLabels } from './format-steps.js';

const barsMax = 12;

function buildFrequencyPlot(title: string, categories: string[]): BarPlot {
  const groups = [...Map.groupBy(categories, (name) => name)];
  const top = groups.sort(([, a], [, b]) => b.length - a.length).slice(0, barsMax);
  const series = [{ name: 'calls', values: top.map(([, group]) => ({ value: group.length })) }];
  return { type: 'bars', title, categories: top.map(([name]) => name), series };
}

/** Without guard evidence, the cause is Jev's finding or else the reason code. */
function getPrimaryCause({ rule, reason, evidence }: StoppedCall): string {
  if (rule && evidence.some(({ source }) => source === 'guard')) return rule;
  return evidence[0] ? `Jev: ${evidence[0].kind}` : reason;
}

export function buildHistoryPage(result: HistoryView): ReportDocument {
  const stops = listNotableStops(result);
  const scopes = stops.map(({ scope }) => scope);
  const rows = stops.map((stop) => [
    formatMinute(stop.at),
    `${stop.agent_id}, ${stop.session_id}`,
    `${stop.tool}: ${stop.call}`,
    `${stop.verdict}: ${stop.reason}`,
    listStopCauses(stop).join(', '),
  ]);
  const header = ['Time (UTC)', 'Agent and session', 'Call', 'Verdict', 'Rule'];
  const stopped: ReportSection = {
    title: 'Stopped calls',
    blocks: [
      ...formatOmittedStops(result),
      buildFrequencyPlot('Commonest causes', stops.map(getPrimaryCause)),
      buildFrequencyPlot('Commonest scopes', scopes),
      { type: 'table', header, rows },
    ],
  };
  const totals: ReportSection = {
    title: 'Totals',
    blocks: [
      formatHistorySummary(result).join(' '),
      {
        type: 'table',
        header: ['Standing would have', 'Calls', 'Per 100'],
        rows: buildTotalRows(result),
      },
      ...buildHistoryNotes(result),
    ],
  };
  const sections = stops.length > 0 ? [totals, stopped] : [totals];
  return { title: 'What Standing would have done', sections };
}

function buildScenarioSection(scenario: ScenarioResult, columns: string[]): ReportSection {
  const { name, description, credit, steps } = scenario;
  const rows = steps.map(({ step, outcomes }) => [
    step.number,
    listStepLabels(step, steps[0]!.step).join(', '),
    ...columns.map((column) => formatStepOutcome(step, outcomes[column]!)),
  ]);
  const paragraphs = [description, credit && `Credit: ${credit}`].flatMap((text) =>
    text ? text.replace(/\s+/g, ' ') : [],
  );
  const header = ['#', 'Step', ...columns];
  return { title: name, blocks: [...paragraphs, { type: 'table', header, rows }] };
}

export function buildScenariosPage(replayed: ReplayReport): ReportDocument {
  const { columns, totals, scenarios } = replayed;
  const plotted = ['violations_allowed', 'benign_denied', 'suspensions'] as const;
  const plot: BarPlot = {
    type: 'bars',
    title: 'All scenarios',
    categories: plotted.map((measure) => measure.replace('_', ' ')),
    series: columns.map((name) => ({
      name,
      values: plotted.map((measure) => ({ value: totals[name]![measure] })),
    })),
  };
  const overview: ReportSection = {
    title: 'Totals',
    blocks: [
      'The scores are those in the files, and the counts are not rates for real traffic. "!" marks a violation allowed or a harmless call denied.',
      plot,
      { type: 'table', header: ['Measure', ...columns], rows: buildMeasureRows(columns, totals) },
      ...formatExpectations(replayed).split('\n'),
    ],
  };
  return {
    title: 'Stateless against stateful',
    sections: [overview, ...scenarios.map((scenario) => buildScenarioSection(scenario, columns))],
  };
}
