import { type Markup, renderHtml } from './markup.js';
import type { BarPlot, PlotValue } from './model.js';

const colorCount = 6;

const formatNumber = (value: number): string =>
  value.toLocaleString(
    'en',
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 },
  );

const formatValue = ({ value, low, high }: PlotValue, unit = ''): string =>
  formatNumber(value) +
  unit +
  (low === undefined || high === undefined ? '' : ` (${formatNumber(low)}–${formatNumber(high)})`);

const computeMaximum = (values: (PlotValue | undefined)[]): number =>
  values.reduce((maximum, item) => Math.max(maximum, item?.value ?? 0, item?.high ?? 0), 0) || 1;

const getColorClass = (series: number): string => `c${series % colorCount}`;

const renderFigure = ({ title, series }: BarPlot, body: Markup): Markup =>
  renderHtml`<figure><figcaption>${title}</figcaption>${
    series.length > 1 &&
    renderHtml`<p class="key">${series.map(({ name }, index) => renderHtml`<span><i class="${getColorClass(index)}"></i>${name}</span>`)}</p>`
  }${body}</figure>`;

/** Horizontal bars in HTML rather than SVG, so that long labels wrap. */
export function renderBarPlot(plot: BarPlot): Markup {
  const maximum = computeMaximum(plot.series.flatMap(({ values }) => values));
  const toWidth = (value: number): string => `${((value / maximum) * 100).toFixed(2)}%`;
  const renderBar = (item: PlotValue, name: string, index: number): Markup => {
    const { value, low = value, high = value } = item;
    const interval =
      high > low && renderHtml`<b style="left:${toWidth(low)};width:${toWidth(high - low)}"></b>`;
    return renderHtml`<div class="bar" title="${name}"><i class="${getColorClass(index)}" style="width:${toWidth(value)}"></i>${interval}<span style="left:${toWidth(Math.max(value, high))}">${formatValue(item, plot.unit)}</span></div>`;
  };
  const groups = plot.categories.map(
    (category, categoryIndex) =>
      renderHtml`<div>${category}</div><div>${plot.series.map(({ name, values }, index) => values[categoryIndex] && renderBar(values[categoryIndex], name, index))}</div>`,
  );
  return renderFigure(plot, renderHtml`<div class="bars">${groups}</div>`);
}
