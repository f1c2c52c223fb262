import { parsePolicy } from '#policy';

const header = 'extends: balanced\nname: team\n';

function listErrors(text) {
  try {
    parsePolicy(text, 'team.yaml');
    return [];
  } catch (error) {
    return error.message.split('\n');
  }
}

const matchError = (line, cause) =>
  expect.stringMatching(new RegExp(`^team\\.yaml:${line}: .*${cause.source}`));

it.each([
  ['a tab', 'jev:\n\tskip_refused: true', 4, /Tabs/],
  ['an unclosed list', 'jev:\n  off_in_scopes: [a, b', 4, /end with a \]/],
  ['a repeated key', 'name: other', 3, /unique/],
  ['a second document', '---\nname: other', 3, /a second document/],
  ['an unknown section', 'admision:\n  trust_floor: 0.5', 3, /admision: no such setting/],
  ['an unknown setting', 'jev:\n  skip_reads: true', 4, /jev.skip_reads: no such setting/],
  ['a percentage', 'admission:\n  trust_floor: 60', 4, /admission.trust_floor: .*<=1/],
  ['a decimal comma', 'sources:\n  jev: 0,85', 4, /sources.jev: .*expected number/],
  ['yes for true', 'guard:\n  enabled: yes', 4, /guard.enabled: .*expected boolean/],
  ['a duration with a unit', 'relations:\n  strike_seconds: 1h', 4, /strike_seconds: .*number/],
  ['a zero duration', 'relations:\n  strike_seconds: 0', 4, /strike_seconds: .*>=1/],
  ['an empty section', 'relations:', 3, /relations: .*expected object/],
  ['a bad item of a list', 'jev:\n  off_in_scopes:\n    - a\n    - 7', 6, /off_in_scopes.1: /],
  ['an unknown effect', 'kinds:\n  destructive:\n    accepted: block', 5, /"breach"\|"strike"/],
  ['a badly named kind', 'kinds:\n  Spends: { accepted: ask, held: ask }', 4, /lower_snake_case/],
  ['an unfinished kind', 'kinds:\n  spends:\n    accepted: ask', 4, /kinds.spends.held: /],
  ['a question with no text', 'kinds:\n  catastrophic:\n    question: true', 5, /write its text/],
  ['an unknown partner', 'kinds:\n  destructive:\n    breach_with: scope', 5, /"scope" is not one/],
  ['a wildcard in front', 'jev:\n  off_in_scopes: ["*-private"]', 4, /may only come last/],
  ['a source in capitals', 'sources:\n  Jev: 0.1', 4, /write it as jev/],
])('%s is reported with its file, line and cause', (_, text, line, cause) => {
  expect(listErrors(header + text)).toEqual([matchError(line, cause)]);
});

it.each([
  ['an unknown base', 'name: team\nextends: strict', 2, /extends: .*"balanced"\|"r2r"/],
  ['no name of its own', 'extends: balanced', 1, /name: /],
  ['a name with a space', 'extends: balanced\nname: our team', 2, /name: .*letters, digits/],
  ['a list for a mapping', '- balanced', 1, /expected object/],
  [
    'no question left',
    'extends: r2r\nname: team\nkinds:\n  beyond_scope: { question: false }\n  destructive: { question: false }',
    3,
    /off_in_scopes/,
  ],
])('a file with %s is rejected', (_, text, line, cause) => {
  expect(listErrors(text)).toEqual([matchError(line, cause)]);
});

it.each(['', '# Nothing yet.\n'])('the file %j is reported as empty', (text) => {
  expect(listErrors(text)).toEqual(['team.yaml: the file is empty']);
});

it('a file without extends must define every section', () => {
  const missing = listErrors('name: team\nversion: 1').map((line) => line.split(': ')[1]);
  expect(missing).toEqual(['sources', 'admission', 'kinds', 'guard', 'jev', 'relations']);
});

it('several errors are reported together', () => {
  expect(listErrors(`${header}version: 1.5\nsources:\n  jev: 2`)).toEqual([
    matchError(3, /version/),
    matchError(5, /sources.jev/),
  ]);
});
