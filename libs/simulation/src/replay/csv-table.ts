import { CsvError, type Info, parse } from 'csv-parse/sync';
import { CsvRow, toSnakeCase } from './csv-row.js';

const delimiters = [',', ';', '\t', '|'];

/** An optional free-text column, named `note` or `notes`. */
const noteColumn = 'note';

/** Ignored columns. Any other unknown column name may be a typo, and is rejected. */
const ignoredColumnPattern = /^(comment|remark|description)s?$/;

const normalizeColumnName = (cell: string): string =>
  toSnakeCase(cell).replace(/^notes$/, noteColumn);

interface Layout {
  /** All are required. */
  columns: readonly string[];
}

type Header<L> = { index: number; delimiter: string; layout: L };

/** Parses a table in the layout that matches its header, with any of `delimiters`. */
export function parseCsvTable<L extends Layout>(
  text: string,
  fileName: string,
  layouts: readonly L[],
): { layout: L; rows: CsvRow[] } {
  const lines = text.split(/\r\n|\r|\n/);
  const header = findHeader(lines, layouts);
  if (!header) {
    const expectedHeaders = layouts.map(({ columns }) => `\n  ${columns.join(',')}`).join('');
    throw new Error(`${fileName}:1: found no header row; expected one of:${expectedHeaders}`);
  }
  const { layout, delimiter } = header;
  const [first, ...records] = parseRecords(lines, header, fileName);
  const names = first!.cells.map(normalizeColumnName);
  validateColumnNames(names, layout, first!.origin);
  // r2r-jev does not quote commas in a note. In its column order, a split number is still rejected.
  const noteTakesRest = names.join() === [...layout.columns, noteColumn].join();

  const rows = records.map(({ origin, cells }) => {
    if (noteTakesRest && cells.length > names.length) {
      const noteFragments = cells.splice(names.length - 1).filter(Boolean);
      cells.push(noteFragments.join(`${delimiter} `));
    }
    const extraCell = cells.find((cell, index) => cell !== '' && !names[index]);
    if (extraCell !== undefined) {
      throw new Error(
        `${origin}: "${extraCell}" is under no column name; quote any value that holds a "${delimiter}"`,
      );
    }
    const byName = new Map(names.map((name, index) => [name, cells[index] ?? '']));
    return new CsvRow(origin, byName, delimiter === ';');
  });
  if (rows.length === 0) throw new Error(`${first!.origin}: there are no steps below the header`);
  return { layout, rows };
}

/** The first line with over half of a layout's names: skips a title, but tolerates a typo. */
function findHeader<L extends Layout>(
  lines: readonly string[],
  layouts: readonly L[],
): Header<L> | undefined {
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('#')) continue;
    for (const delimiter of delimiters) {
      const names = new Set(line.split(delimiter).map(normalizeColumnName));
      const layout = layouts.find(
        ({ columns }) => columns.filter((name) => names.has(name)).length * 2 > columns.length,
      );
      if (layout) return { index, delimiter, layout };
    }
  }
  return undefined;
}

function parseRecords(
  lines: readonly string[],
  { index, delimiter }: Header<Layout>,
  fileName: string,
): { origin: string; cells: string[] }[] {
  const records: { origin: string; cells: string[] }[] = [];
  let nextLine = index + 1;
  try {
    parse(lines.slice(index).join('\n'), {
      delimiter,
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record(record: string[], { lines: linesRead }: Info) {
        const cells = record.map((cell) => cell.trim());
        const isComment = lines[nextLine - 1]?.startsWith('#') && !cells.slice(1).some(isNumeric);
        if (cells.some(Boolean) && !isComment) {
          records.push({ origin: `${fileName}:${nextLine}`, cells });
        }
        nextLine = index + linesRead + 1;
        return null;
      },
    });
  } catch (cause) {
    if (!(cause instanceof CsvError)) throw cause;
    const message = 'a quote in this row is out of place or never closed';
    throw new Error(`${fileName}:${nextLine}: ${message}`, { cause });
  }
  return records;
}

/** Distinguishes a comment from a data row that starts with `#`. */
const isNumeric = (cell: string): boolean => /^\d+$/.test(cell);

function validateColumnNames(names: readonly string[], { columns }: Layout, origin: string): void {
  const known = [...columns, noteColumn];
  const throwHeaderError = (cause: string): never => {
    throw new Error(`${origin}: ${cause}; the columns are ${known.join(', ')}`);
  };
  for (const [index, name] of names.entries()) {
    if (name === '' || ignoredColumnPattern.test(name)) continue;
    if (!known.includes(name)) throwHeaderError(`there is no column "${name}"`);
    if (names.indexOf(name) < index) throwHeaderError(`the column "${name}" appears twice`);
  }
  const missing = columns.find((name) => !names.includes(name));
  if (missing) throwHeaderError(`the column "${missing}" is missing`);
}
