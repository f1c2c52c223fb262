import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { runReplay } from '../../../../apps/cli/src/commands/replay/handlers.js';
import { readCsvTrace } from './helpers.js';

let directory;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'standing-replay-'));
});

afterEach(() => {
  rmSync(directory, { recursive: true });
  jest.restoreAllMocks();
  process.exitCode = undefined;
});

function writeTempFile(name, content) {
  const path = join(directory, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

async function captureOutput(files, options = {}) {
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  await runReplay(files, options);
  return log.mock.calls.join('\n');
}

const flagged = 'steps:\n  - call: Bash\n    scores: { beyond_scope: 0.95 }\n';

it('prints the fixtures within 100 columns, and succeeds', async () => {
  const text = await captureOutput([]);
  expect(text).toMatch(/read_file, benign +allow +deny! suspended/);
  expect(text).toMatch(/Total of \d+ scenarios +stateless +threshold +r2r +balanced/);
  expect(text.split('\n').filter((line) => line.length > 100)).toEqual([]);
  expect(process.exitCode).toBeUndefined();
});

it('reports a failed expectation with its line number, and exits 1', async () => {
  const text = await captureOutput([
    writeTempFile('s.yaml', `${flagged}    expect: { balanced: allow }`),
  ]);
  expect(text).toMatch(/s.yaml:4: .*balanced: expected verdict "allow", but got "ask"/);
  expect(process.exitCode).toBe(1);
});

it('reports that a scenario has no expectations', async () => {
  const text = await captureOutput([writeTempFile('s.csv', readCsvTrace('false-positive'))]);
  expect(text).toContain('Nothing was asserted');
  expect(process.exitCode).toBeUndefined();
});

it('adds a column for each policy, and names an edited copy by its path', async () => {
  const strict =
    'extends: balanced\nkinds: { beyond_scope: { accepted: breach } }\njev: { suspend_alone: always }\nname: ';
  const copy = writeTempFile('copy.yaml', `${strict}balanced`);
  const policy = [writeTempFile('strict.yaml', `${strict}strict`), copy, 'balanced'];
  const file = writeTempFile('s.yaml', `${flagged}    expect: { strict: deny, balanced: ask }`);
  expect(JSON.parse(await captureOutput([file], { json: true, policy }))).toMatchObject({
    columns: ['stateless', 'threshold', 'r2r', 'balanced', 'strict', copy],
    totals: { balanced: { suspensions: 0 }, [copy]: { suspensions: 1 } },
    expectations: 2,
    failed: 0,
  });
});

it('loads only the scenario files of a directory', async () => {
  writeTempFile('a/deep.CSV', readCsvTrace('hold-lifecycle'));
  writeTempFile('top.yml', flagged);
  writeTempFile('README.md', '# Scenarios');
  writeTempFile('.hidden.yaml', '');
  const { scenarios } = JSON.parse(await captureOutput([directory], { json: true }));
  expect(scenarios.map(({ name }) => name)).toEqual(['top', 'deep']);
});

it('escapes control characters from a file', async () => {
  const scenario = `name: "a\\e[2J"\ndescription: "b\\u202e"\n${flagged.replace('Bash', '"c\\e"')}`;
  const text = await captureOutput([writeTempFile('s.yaml', scenario)]);
  expect(text.match(/[abc]\\u\{\w+\}/g)).toEqual(['a\\u{1b}', 'b\\u{202e}', 'c\\u{1b}']);
});

it.each([
  [/no such file or folder/, () => join(directory, 'missing.yaml')],
  [/no file here ends in/, () => directory],
  [/must end in one of/, () => writeTempFile('s.md', flagged)],
  [
    /not UTF-8 text/,
    () => writeTempFile('s.csv', Buffer.from(readCsvTrace('false-positive'), 'utf16le')),
  ],
])('rejects with %s', async (message, path) => {
  await expect(runReplay([path()], {})).rejects.toThrow(message);
});
