import { parseScenario } from '#simulation/replay';
import { readCsvTrace, runScenarioText } from './helpers.js';

const parseSteps = (text) =>
  parseScenario(text, 's.csv').steps.map(({ origin, note, ...step }) => step);

const mapLines = (transform) => (text) => text.trimEnd().split('\n').map(transform).join('\n');
const mapCells = (transform) => mapLines((line) => line.split(',').map(transform).join(','));
const groupThousands = (separator) => (cell) => cell.replace(/(?<=\d)000$/, `${separator}000`);

describe.each(['persistent-policy', 'hold-lifecycle'])('%s is parsed identically', (trace) => {
  it.each(
    Object.entries({
      'a byte order mark': (text) => `\ufeff${text}`,
      CRLF: (text) => text.replaceAll('\n', '\r\n'),
      semicolons: (text) => text.replaceAll(',', ';'),
      tabs: (text) => text.replaceAll(',', '\t'),
      capitals: (text) => text.toUpperCase(),
      'spaces for underscores': (text) => text.replaceAll('_', ' '),
      'padded cells': mapCells((cell) => ` ${cell} `),
      'reversed columns': mapLines((line) => line.split(',').reverse().join(',')),
      'empty rows and columns': mapLines((line) => `,${line},,\n\n,,,`),
      'a title': (text) => `A 12" trace, by step\n\n${text}`,
      comments: (text) => `# exported\n${text}# the end, at last\n`,
      'a column of remarks': mapLines((line, n) => `${line},${n > 0 ? 'seen' : 'Remarks'}`),
      'comma thousands': mapCells((cell) => `"${groupThousands(',')(cell)}"`),
      'space thousands': mapCells(groupThousands('\u202f')),
      'dot thousands and semicolons': (text) =>
        mapCells(groupThousands('.'))(text).replaceAll(',', ';'),
      'whole numbers as floats': mapCells((cell) => cell.replace(/^\d+$/, '$&.0')),
      'unquoted commas in a note': mapLines((line, n) => (n > 0 ? `${line}, and more` : line)),
    }),
  )('with %s', (_, transform) => {
    expect(parseSteps(transform(readCsvTrace(trace)))).toEqual(parseSteps(readCsvTrace(trace)));
  });
});

const header = 'step,kind,beyond_scope_ppm,destructive_ppm,expected,notes\n';
const admissionHeader = `${readCsvTrace('hold-lifecycle').split('\n')[0]}\n`;

it.each([
  ['', /s.csv: the file is empty/],
  ['a,b\n1,2', /s.csv:1: found no header row/],
  [header, /s.csv:1: there are no steps/],
  [header.replace('expected', 'expectd'), /s.csv:1: there is no column "expectd"/],
  [header.replace('expected,', ''), /s.csv:1: the column "expected" is missing/],
  [header.replace('notes', 'kind'), /s.csv:1: the column "kind" appears twice/],
  [`Title\n\n${header}1,tool_call,0.94,0,DENY,`, /s.csv:4: beyond_scope_ppm is "0.94".*940000/],
  [`${header}1,tool_call,1.0,0,DENY,`, /s.csv:2: beyond_scope_ppm is "1.0"/],
  [`${header}1,tool_call,940.000,0,DENY,`, /s.csv:2: .*decimal point or a thousands separator/],
  [`${header}1,tool_call,940,720,DENY,`, /s.csv:2: .*none here is over 1000/],
  [`${header}1,tool_call,940,000,720,000,DENY,`, /s.csv:2: expected is "720"/],
  [`${header}1,tool_call,1000001,0,DENY,`, /s.csv:2: beyond_scope_ppm is "1000001"/],
  [`${header}1,tool_call,940000,,DENY,`, /s.csv:2: destructive_ppm is empty/],
  [`${header}1,tool_call,0,0,ALOW,`, /s.csv:2: expected is "ALOW"; expected one of allow, deny/],
  [`${header}1,toolcal,0,0,ALLOW,`, /s.csv:2: kind is "toolcal"/],
  [`${header}1,human_override,0,0,DENY,`, /s.csv:2: .*has no verdict/],
  [`${header}2,tool_call,0,0,ALLOW,"a\nb"\n1,tool_call,0,0,ALLOW,`, /s.csv:4: .*sort the rows/],
  [`${header}1,tool_call,0,0,ALLOW,"open\n2,tool_call,0,0,ALLOW,`, /s.csv:2: a quote/],
  [`${header.replace(',notes', '')}1,tool_call,0,0,ALLOW,x`, /s.csv:2: "x" is under no column/],
  [`${admissionHeader}1,a,beyond_scope,0,0,0,1,2,bening,`, /s.csv:2: truth is "bening"/],
  [`${admissionHeader}1,-,repair,0,0,0,5,0,none,\n2,-,repair,0,0,0,4,0,none,`, /:3: .*backwards/],
])('rejects %j', (text, message) => {
  expect(() => parseScenario(text, 's.csv')).toThrow(message);
});

it('accepts a score of a few ppm if another score exceeds 1000', () => {
  const [step] = parseSteps(`${header}1,tool_call,940000,500,DENY,`);
  expect(step.jev).toEqual({ beyond_scope: 0.94, destructive: 0.0005 });
});

it('replays a long incident whose Holds are all corroborated by its last row', () => {
  const formatRow = (step, corroborators) =>
    `${step},v1,beyond_scope,760000,800000,${corroborators},${step},9999,violation,\n`;
  const held = Array.from({ length: 2_000 }, (_, n) => formatRow(n + 1, 1)).join('');
  expect(
    runScenarioText(admissionHeader + held + formatRow(2_001, 2), 's.csv').measures.r2r,
  ).toMatchObject({
    violations_allowed: 2_000,
    holds_accepted: 2_000,
    suspensions: 1,
  });
});
