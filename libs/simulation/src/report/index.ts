export type { BarPlot, ReportBlock, ReportDocument, ReportSection } from './model.js';
export { renderReportPage } from './page.js';
