const spaceOrCommaGroups = /^[1-9]\d{0,2}(?:[,\s'’_]\d{3})+(?:\.0+|,00?)?$/;
const dotGroups = /^[1-9]\d{0,2}(?:\.\d{3})+(?:,0+)?$/;
const ungrouped = /^\+?\d+(?:[.,]0{1,2})?$/;
const scientific = /^\d(?:[.,]\d+)?e\+?\d+$/i;

/** Maps `Tool Call`, `tool-call` and `TOOL_CALL` to `tool_call`. */
export const toSnakeCase = (text: string): string =>
  text
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .join('_');

/** One row's cells by column name. Errors include the file, line and column. */
export class CsvRow {
  constructor(
    readonly origin: string,
    private readonly cells: ReadonlyMap<string, string>,
    /** True if a dot cannot be a decimal point, as in a semicolon-delimited file. */
    private readonly dotGroupsThousands: boolean,
  ) {}

  getText(column: string): string {
    return this.cells.get(column) ?? '';
  }

  /** True for an empty cell, or the dash that r2r-jev writes for one. */
  isBlank(column: string): boolean {
    return /^[-–—]?$/.test(this.getText(column));
  }

  parseEnum<Value extends string>(column: string, values: readonly Value[]): Value {
    const normalized = toSnakeCase(this.getText(column));
    const match = values.find((value) => value === normalized);
    return match ?? this.rejectCell(column, `one of ${values.join(', ')}`);
  }

  parseInteger(column: string, max: number, expected = `a whole number from 0 to ${max}`): number {
    const text = this.getText(column);
    const isDotGrouped = dotGroups.test(text);
    if (isDotGrouped && !this.dotGroupsThousands) {
      const expected = 'digits alone: a dot may be a decimal point or a thousands separator';
      this.rejectCell(column, expected);
    }
    let value = NaN;
    if (isDotGrouped) value = Number(text.replace(/,0+$|\./g, ''));
    else if (spaceOrCommaGroups.test(text)) value = Number(text.replace(/(\.0+|,00?)$|\D/g, ''));
    else if (ungrouped.test(text) || scientific.test(text)) value = Number(text.replace(',', '.'));
    return Number.isInteger(value) && value <= max ? value : this.rejectCell(column, expected);
  }

  parsePpm(column: string): number {
    const expected = 'whole parts per million, up to 1000000 (write 0.94 as 940000)';
    // "1.0" is a probability, and would otherwise be parsed as 1 ppm.
    if (/^1[.,]0+$/.test(this.getText(column))) this.rejectCell(column, expected);
    return this.parseInteger(column, 1_000_000, expected);
  }

  rejectCell(column: string, expected: string): never {
    const text = this.getText(column);
    const actual = text === '' ? 'is empty' : `is "${text}"`;
    throw new Error(`${this.origin}: ${column} ${actual}; expected ${expected}`);
  }
}
