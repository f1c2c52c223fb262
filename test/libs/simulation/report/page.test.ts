import { renderReportPage } from '#simulation/report';

const renderPage = (text, ...blocks) =>
  renderReportPage({ title: text, sections: [{ title: text, blocks }] });

it('escapes every text field', () => {
  const text = `"><script>`;
  const page = renderPage(
    text,
    text,
    { type: 'table', title: text, header: [text], rows: [[text]] },
    {
      type: 'bars',
      title: text,
      unit: text,
      categories: [text],
      series: [{ name: text, values: [{ value: 1 }] }],
    },
  );
  expect(page).toContain('&#34;&#62;&#60;script&#62;');
  expect(page).not.toMatch(/<script|NaN/);
});

it('draws a bar and its interval on the same scale', () => {
  const series = [{ name: 's', values: [{ value: 2, low: 1, high: 4 }] }];
  const page = renderPage('t', { type: 'bars', title: 't', unit: '%', categories: ['c'], series });
  expect(page).toMatch(/width:50\.00%.*left:25\.00%;width:75\.00%.*>2% \(1–4\)</);
});
