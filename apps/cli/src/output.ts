import { escapeInvisible } from '#common/text';

type Cell = string | number;

export function formatTable(header: string[], rows: Cell[][]): string {
  const lines = [header, ...rows].map((cells) => cells.map((cell) => escapeInvisible(`${cell}`)));
  const widths = header.map((_, column) =>
    lines.reduce((maxWidth, cells) => Math.max(maxWidth, cells[column]?.length ?? 0), 0),
  );
  const padCell = (cell: string, column: number): string => cell.padEnd(widths[column] ?? 0);
  return lines.map((cells) => cells.map(padCell).join('  ').trimEnd()).join('\n');
}

export interface OutputOptions {
  json?: boolean;
}

/** Prints `value` as JSON if `json` is set, and otherwise with `format`. */
export function printResult<T>(
  { json }: OutputOptions,
  value: T,
  format: (value: T) => string,
): void {
  console.log(json ? JSON.stringify(value, null, 2) : format(value));
}

/** Formats a table with one row per item. */
export const formatList = <T>(items: T[], header: string[], toRow: (item: T) => Cell[]): string =>
  formatTable(header, items.map(toRow));

/** Formats `values` one per line, with `label` on the first. */
export const formatField = (label: string, values: string[]): string[] =>
  values.map((value, index) => `  ${(index === 0 ? label : '').padEnd(10)}${value}`);

export const escapeLines = (lines: string[]): string => lines.map(escapeInvisible).join('\n');

export const printLines = (...lines: string[]): void => console.log(escapeLines(lines));
