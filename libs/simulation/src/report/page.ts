import { type Markup, renderHtml } from './markup.js';
import type { ReportBlock, ReportDocument, Table } from './model.js';
import { renderBarPlot } from './plots.js';
import { style } from './style.js';

const maxNoWrapLength = 28;

function renderTable({ title, header, rows }: Table): Markup {
  const isNumber = header.map((_, index) =>
    rows.every((row) => /^[\d,.]+%?$/.test(String(row[index]))),
  );
  const renderCell = (value: string | number, index: number): Markup => {
    const text = value.toLocaleString('en', { maximumSignificantDigits: 12 });
    const className = isNumber[index] ? 'number' : text.length > maxNoWrapLength && 'long';
    return renderHtml`<td class="${className}">${text}</td>`;
  };
  const headerCells = header.map(
    (name, index) => renderHtml`<th class="${isNumber[index] && 'number'}">${name}</th>`,
  );
  const body = rows.map((row) => renderHtml`<tr>${row.map(renderCell)}</tr>\n`);
  return renderHtml`<figure>${title && renderHtml`<figcaption>${title}</figcaption>`}<table><thead><tr>${headerCells}</tr></thead><tbody>${body}</tbody></table></figure>`;
}

function renderBlock(block: ReportBlock): Markup {
  if (typeof block === 'string') return renderHtml`<p>${block}</p>`;
  return block.type === 'table' ? renderTable(block) : renderBarPlot(block);
}

/** Renders a self-contained HTML page, with no scripts or external resources. */
export const renderReportPage = ({ title, sections }: ReportDocument): string =>
  renderHtml`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${style}</style>
<main>
<h1>${title}</h1>
${sections.map((section) => renderHtml`<section><h2>${section.title}</h2>${section.blocks.map(renderBlock)}</section>\n`)}</main>
</html>
`.text;
