import type { Dataset } from './data.js';
import type { Design } from './designs.js';
import type { Estimate } from './estimates.js';

export interface Table {
  title: string;
  unit: 'percent' | 'number';
  /** Keyed by row, then by column. A cell is null if it has no samples. */
  rows: Record<string, Record<string, Estimate | null>>;
}

/** All tables of a study have one `basis`, so simulated and recorded results are never mixed. */
export interface Study<Id extends string = string> {
  title: string;
  basis: 'recorded' | 'simulated' | 'guard only' | 'no model' | 'live';
  assumptions: string[];
  tables: Record<Id, Table>;
}

export interface Setup {
  data: Dataset;
  designs: Design[];
  /** The default policy, and an element of `designs`. */
  subject: Design;
  seed: number;
  /** The number of long sessions per simulation. Other sample sizes are derived from it. */
  runs: number;
}

/** Observations, keyed by row and then by column. */
export type Grid<T> = Record<string, Record<string, T>>;

export const mapValues = <T, U>(
  record: Record<string, T>,
  transform: (value: T, key: string) => U,
): Record<string, U> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, transform(value, key)]));

export const mapDesigns = <T>(
  designs: Design[],
  transform: (design: Design) => T,
): Record<string, T> =>
  Object.fromEntries(designs.map((design) => [design.name, transform(design)]));

export const buildTable = <T>(
  title: string,
  unit: Table['unit'],
  grid: Grid<T>,
  measure: (cell: T) => Estimate | null,
): Table => ({ title, unit, rows: mapValues(grid, (row) => mapValues(row, measure)) });
