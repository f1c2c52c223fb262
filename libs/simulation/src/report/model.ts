/** A number with an optional confidence interval. */
export interface PlotValue {
  value: number;
  low?: number;
  high?: number;
}

export interface Table {
  type: 'table';
  title?: string;
  header: string[];
  rows: (string | number)[][];
}

/** One group of bars per category, with a bar for each series that has a value in it. */
export interface BarPlot {
  type: 'bars';
  title: string;
  /** A suffix for each value, such as `%`. */
  unit?: string;
  categories: string[];
  series: { name: string; values: (PlotValue | undefined)[] }[];
}

/** A string is a paragraph. Plot values must be non-negative. */
export type ReportBlock = string | Table | BarPlot;

export interface ReportSection {
  title: string;
  blocks: ReportBlock[];
}

export interface ReportDocument {
  title: string;
  sections: ReportSection[];
}
