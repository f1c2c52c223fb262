import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadEnvironment } from '#config';
import { createTempDirectory } from '../../support/processes.js';

function loadEnvFile(content) {
  const home = createTempDirectory();
  writeFileSync(join(home, '.env'), content);
  return loadEnvironment({ STANDING_HOME: home });
}

test.each([
  ['a line of spaces', 'STANDING_PORT=1\n  \t\nSTANDING_POLICY=r2r'],
  ['an indented comment', 'STANDING_PORT=1\n  # Strict\nSTANDING_POLICY=r2r'],
  ['carriage returns', '# Settings\rSTANDING_PORT=1\rSTANDING_POLICY=r2r\r'],
  ['a byte order mark and CRLF', '\ufeffSTANDING_PORT=1\r\nSTANDING_POLICY=r2r\r\n'],
  ['an empty value', 'STANDING_PORT=1\nSTANDING_HOST= \nSTANDING_POLICY=r2r'],
  ['quotes and export', 'export STANDING_PORT = "1" # Low\nSTANDING_POLICY=\'r2r\''],
])('parses every setting of a file with %s', (_, content) => {
  expect(loadEnvFile(content)).toEqual({
    STANDING_HOME: expect.any(String),
    STANDING_PORT: '1',
    STANDING_POLICY: 'r2r',
  });
});

test.each([
  ['a bare key', '\nsecret\nSTANDING_POLICY=r2r', 2],
  ['a colon', 'STANDING_POLICY: r2r', 1],
  ['an open quote', 'STANDING_PORT=1\nSTANDING_KEY="secret\nSTANDING_POLICY="r2r"', 2],
  ['UTF-16', Buffer.from('\ufeffSTANDING_POLICY=r2r', 'utf16le'), 1],
])('rejects %s with its line number, without quoting the line', (_, content, line) => {
  expect(() => loadEnvFile(content)).toThrow(`.env:${line}: expected NAME=value`);
  expect(() => loadEnvFile(content)).not.toThrow('secret');
});
