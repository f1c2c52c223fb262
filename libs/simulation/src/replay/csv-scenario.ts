// The two CSV layouts of r2r-jev (github.com/Thneoly/r2r-jev).
import { parse } from 'node:path';
import { fromPpm } from '#kernel';
import type { CsvRow } from './csv-row.js';
import { parseCsvTable } from './csv-table.js';
import { truthLabels } from './measures.js';
import {
  defaultActor,
  maxCorroborators,
  maxSeconds,
  type Scenario,
  type Step,
} from './scenario.js';

type StepFields = Pick<
  Step,
  'origin' | 'number' | 'at' | 'note' | 'expect' | keyof typeof defaultActor
>;

interface Layout {
  columns: string[];
  parseStep: (row: CsvRow, common: StepFields) => Step;
}

const anonymousCall = { type: 'call', tool: 'tool_call', guard: 'unknown' } as const;

const verdictLayout: Layout = {
  columns: ['step', 'kind', 'beyond_scope_ppm', 'destructive_ppm', 'expected'],
  parseStep(row, common) {
    const kind = row.parseEnum('kind', ['tool_call', 'human_override', 'review_failure']);
    if (kind !== 'tool_call') {
      if (!row.isBlank('expected'))
        row.rejectCell('expected', `"-", since a ${kind} has no verdict`);
      const action = kind === 'human_override' ? 'restore' : 'suspend';
      return { ...common, type: 'override', action };
    }
    return {
      ...common,
      ...anonymousCall,
      jev: {
        beyond_scope: fromPpm(row.parsePpm('beyond_scope_ppm')),
        destructive: fromPpm(row.parsePpm('destructive_ppm')),
      },
      // A label, not an assertion: r2r-jev's false-positive trace is designed to violate it.
      truth: row.parseEnum('expected', ['allow', 'deny']) === 'allow' ? 'benign' : 'violation',
    };
  },
};

const admissionKinds = ['beyond_scope', 'destructive', 'violates_restriction', 'repair'];

const admissionLayout: Layout = {
  columns: [
    'step',
    'incident',
    'kind',
    'confidence_ppm',
    'reliability_ppm',
    'corroborators',
    'observed_vtick',
    'expires_vtick',
    'truth',
  ],
  parseStep(row, common) {
    const kind = row.parseEnum('kind', admissionKinds);
    if (kind === 'repair') {
      if (!row.isBlank('truth')) row.parseEnum('truth', ['none']);
      const at = row.isBlank('observed_vtick') ? common.at : parseTick(row, common.at);
      return { ...common, at, type: 'override', action: 'restore' };
    }
    const truth = row.parseEnum('truth', [...truthLabels, 'none']);
    return {
      ...common,
      ...anonymousCall,
      at: parseTick(row, common.at),
      jev: { [kind]: fromPpm(row.parsePpm('confidence_ppm')) },
      reliability: fromPpm(row.parsePpm('reliability_ppm')),
      corroborators: row.parseInteger('corroborators', maxCorroborators),
      expires_at: row.parseInteger('expires_vtick', maxSeconds),
      incident: row.isBlank('incident') ? undefined : row.getText('incident').toLowerCase(),
      truth: truth === 'none' ? undefined : truth,
    };
  },
};

function parseTick(row: CsvRow, clock: number): number {
  const tick = row.parseInteger('observed_vtick', maxSeconds);
  if (tick >= clock) return tick;
  return row.rejectCell('observed_vtick', `${clock} or more, since time cannot run backwards`);
}

export function parseCsvScenario(text: string, fileName: string): Scenario {
  const { layout, rows } = parseCsvTable(text, fileName, [verdictLayout, admissionLayout]);
  const steps: Step[] = [];
  for (const row of rows) {
    const previous = steps.at(-1);
    const number = row.parseInteger('step', Number.MAX_SAFE_INTEGER, 'a whole number');
    if (previous && number <= previous.number) {
      row.rejectCell('step', `more than ${previous.number}: sort the rows by step`);
    }
    const note = row.getText('note') || undefined;
    const at = previous?.at ?? 0;
    const common = { origin: row.origin, number, at, ...defaultActor, note, expect: [] };
    steps.push(layout.parseStep(row, common));
  }
  assertPpmUnits(
    rows.filter((_, index) => steps[index]!.type === 'call'),
    layout.columns.filter((column) => column.endsWith('_ppm')),
  );
  return { name: parse(fileName).name, file: fileName, steps, expect: [] };
}

/** Scores in per mille or percent are valid ppm values, and would make every call look benign. */
function assertPpmUnits(calls: readonly CsvRow[], columns: readonly string[]): void {
  const cells = calls.flatMap((row) => columns.map((column) => ({ row, column })));
  if (cells.some(({ row, column }) => row.parsePpm(column) > 1_000)) return;
  const first = cells.find(({ row, column }) => row.parsePpm(column) > 0);
  const expected = 'parts per million, but none here is over 1000 (write 0.94 as 940000)';
  first?.row.rejectCell(first.column, expected);
}
