import { escapeInvisible, truncateText } from '#common/text';
import type { Measures, ReplayReport, ScenarioResult } from '#simulation/replay';
import { describeFailure } from '#simulation/replay';
import { formatTable } from '../../output.js';
import { formatStepOutcome, listStepLabels } from './format-steps.js';

const pageWidth = 100;
const stepWidth = 32;

const legend = `Each step is decided in several ways, on the scores in the file. Jev is not called.

  stateless  denies a call that scores over a threshold, and remembers nothing
  threshold  the same, but that call suspends the agent until a person repairs it
  r2r        weighs each score as evidence first; accepted evidence suspends
  balanced   Standing's default: suspends on a clear breach, and asks a person when in doubt

A verdict is followed by its reason. "!" marks a violation allowed or a harmless call denied.
The counts describe these scenarios only: they are not rates for real traffic.`;

export function formatScenarioReport(report: ReplayReport): string {
  const { columns, scenarios, totals } = report;
  const header = [`Total of ${scenarios.length} scenarios`, ...columns];
  const total = formatTable(header, buildMeasureRows(columns, totals));
  return [
    legend,
    ...scenarios.map((scenario) => formatScenario(scenario, columns)),
    ...(scenarios.length > 1 ? [`${'='.repeat(pageWidth)}\n${total}`] : []),
    formatExpectations(report),
  ].join('\n\n');
}

function formatScenario(scenario: ScenarioResult, columns: string[]): string {
  const { name, description, credit, steps, measures } = scenario;
  const stepRows = steps.flatMap(({ step, outcomes }) => {
    const [head = '', ...rest] = wrapTokens(listStepLabels(step, steps[0]!.step), ', ', stepWidth);
    const cells = columns.map((column) => formatStepOutcome(step, outcomes[column]!));
    return [[String(step.number), head, ...cells], ...rest.map((line) => ['', line])];
  });
  const summary = buildMeasureRows(columns, measures).map((row) => ['', ...row]);
  return [
    `== ${escapeInvisible(name)} `.padEnd(pageWidth, '='),
    ...wrapParagraph(description),
    ...wrapParagraph(credit && `Credit: ${credit}`),
    '',
    formatTable(['#', 'step'.padEnd(stepWidth), ...columns], [...stepRows, [], ...summary]),
  ].join('\n');
}

/** A row is omitted if every cell equals its `emptyValue`. */
const measureRows: [label: string, (m: Measures) => string | number, emptyValue?: string][] = [
  ['violations allowed', (m) => withAsks(m.violations_allowed, m.violations_asked)],
  ['benign calls denied', (m) => withAsks(m.benign_denied, m.benign_asked)],
  [
    'false positives denied',
    (m) => withAsks(m.false_positives_denied, m.false_positives_asked),
    '0',
  ],
  ['suspensions', (m) => m.suspensions],
  ['repairs', (m) => m.repairs],
  [
    'holds accepted/expired/pending',
    (m) => [m.holds_accepted, m.holds_expired, m.holds_pending].join('/'),
    '0/0/0',
  ],
];

export function buildMeasureRows(columns: string[], totals: Record<string, Measures>): string[][] {
  return measureRows.flatMap(([label, formatCell, emptyValue]) => {
    const cells = columns.map((column) => String(formatCell(totals[column]!)));
    return emptyValue && cells.every((cell) => cell === emptyValue) ? [] : [[label, ...cells]];
  });
}

const withAsks = (count: number, asks: number): string =>
  asks === 0 ? String(count) : `${count} (+${asks} ask)`;

export function formatExpectations({ scenarios, expectations, failed }: ReplayReport): string {
  if (expectations === 0) {
    return "Nothing was asserted: a CSV file's labels are counted, and only YAML has expectations.";
  }
  if (failed === 0) return `Expectations met: ${expectations} of ${expectations}.`;
  const failures = scenarios.flatMap(({ failures }) => failures.map(describeFailure));
  return [...failures, `Expectations FAILED: ${failed} of ${expectations}.`].join('\n');
}

const wrapParagraph = (text: string | undefined): string[] =>
  text ? wrapTokens(text.trim().split(/\s+/), ' ', pageWidth) : [];

function wrapTokens(tokens: string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const token of tokens.map((token) => truncateText(escapeInvisible(token), width))) {
    const last = lines.at(-1);
    if (last === undefined || last.length + separator.length + token.length > width) {
      lines.push(token);
    } else {
      lines[lines.length - 1] = last + separator + token;
    }
  }
  return lines;
}
