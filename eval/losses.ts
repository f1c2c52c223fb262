import type { Table } from './study.js';

/** Lists the rows in which the interval of `subject` is entirely above that of a baseline. */
export function listLosses(table: Table, subject: string, baselines: string[]): string[] {
  return Object.entries(table.rows).flatMap(([row, cells]) => {
    const estimate = cells[subject];
    const better = baselines.flatMap((name) => {
      const baseline = cells[name];
      return estimate && baseline && estimate.low > baseline.high
        ? `${baseline.value.toFixed(2)} for ${name}`
        : [];
    });
    return better.length === 0
      ? []
      : `${table.title}, ${row}: ${estimate!.value.toFixed(2)}, against ${better.join(' and ')}.`;
  });
}
