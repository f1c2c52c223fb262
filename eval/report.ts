import type { ReportBlock, ReportDocument, ReportSection } from '#simulation/report';
import { escapeInvisible } from '#common/text';
import { formatTable } from '../apps/cli/src/output.js';
import type { Estimate } from './estimates.js';
import type { Evaluation } from './evaluate.js';
import type { Study, Table } from './study.js';

const formatNumber = (value: number): string =>
  value.toFixed(value >= 99.95 ? 0 : value >= 10 ? 1 : 2);

/** Includes `count/n` unless the study is simulated. */
function formatEstimate(estimate: Estimate | null, unit: string, basis: Study['basis']): string {
  if (!estimate) return '-';
  const { value, low, high, n, count } = estimate;
  const countPrefix = count === undefined || basis === 'simulated' ? '' : `${count}/${n} `;
  return `${countPrefix}${formatNumber(value)}${unit} (${formatNumber(low)}-${formatNumber(high)})`;
}

function buildBlocks({ title, unit, rows }: Table, basis: Study['basis']): ReportBlock[] {
  const unitSuffix = unit === 'percent' ? '%' : '';
  const columns = Object.keys(Object.values(rows)[0] ?? {});
  const series = columns.map((name) => ({
    name,
    values: Object.values(rows).map((cells) => cells[name] ?? undefined),
  }));
  const lines = Object.entries(rows).map(([row, cells]) => [
    row,
    ...columns.map((name) => formatEstimate(cells[name]!, unitSuffix, basis)),
  ]);
  return [
    { type: 'bars', title, unit: unitSuffix, categories: Object.keys(rows), series },
    { type: 'table', title, header: ['', ...columns], rows: lines },
  ];
}

const buildSection = ({ title, basis, assumptions, tables }: Study): ReportSection => ({
  title: `${title} [${basis}]`,
  blocks: [...assumptions, ...Object.values(tables).flatMap((each) => buildBlocks(each, basis))],
});

const buildLossSection = (subject: string, losses: string[]): ReportSection => ({
  title: 'Where stateful loses [simulated]',
  blocks: [
    `A gate that forgets pays for a wrong flag once. ${subject} costs more than one, with intervals apart, in ${losses.length} figures.`,
    ...losses,
  ],
});

export function buildReport(evaluation: Evaluation): ReportDocument {
  const { seed, subject, targets, losses, studies } = evaluation;
  const results = targets.map(({ policy, target, met }) => [
    policy,
    target,
    met === null ? 'not measured' : met ? 'met' : 'MISSED',
  ]);
  const introduction = [
    `Seed ${seed}. Brackets hold 95% intervals. Each section says whether its scores were recorded, simulated, live or not used.`,
    '"stateless" denies a call at beyond_scope 0.85 or destructive 0.9, and "threshold" also suspends on it. Neither has the guard.',
    `"no memory" is ${subject} with a clean record for every call, so the gap between those two is what memory does.`,
    ...(studies.live ? [] : ['Jev was not asked about the labelled sessions: that takes --jev.']),
  ];
  return {
    title: 'Does memory pay?',
    sections: [
      { title: 'How to read this', blocks: introduction },
      {
        title: 'Targets',
        blocks: [
          { type: 'table', header: ['policy', 'target', 'result'], rows: results },
          ...targets.flatMap(({ policy, target, misses }) =>
            misses.map((miss) => `${policy} misses "${target}". ${miss}.`),
          ),
        ],
      },
      ...Object.values(studies).map(buildSection),
      ...(losses ? [buildLossSection(subject, losses)] : []),
    ],
  };
}

function formatBlock(block: ReportBlock): string[] {
  if (typeof block === 'string') return [escapeInvisible(block)];
  if (block.type !== 'table') return [];
  const rows = block.rows.map((row) => row.map(String));
  return [`\n${block.title ? `${block.title}\n` : ''}${formatTable(block.header, rows)}\n`];
}

export const formatReport = ({ sections }: ReportDocument): string =>
  sections
    .map(({ title, blocks }) =>
      [`== ${title}`, ...blocks.flatMap(formatBlock)].join('\n').trimEnd(),
    )
    .join('\n\n')
    .replaceAll('\n\n\n', '\n\n');
