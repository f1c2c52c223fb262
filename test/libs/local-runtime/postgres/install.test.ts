import {
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { ensurePostgres, startPrivateCluster } from '#local-runtime/postgres';
import { getClusterLayout } from '../../../../libs/local-runtime/src/postgres/layout.js';
import { findInstallation } from '../../../../libs/local-runtime/src/postgres/installation.js';
import {
  registerTestCleanup,
  getClusterPath,
  createHome,
  createPrivateDirectory,
} from './support.js';

// Restricts the search to test directories, to hide the system's PostgreSQL.
jest.mock('../../../../libs/local-runtime/src/postgres/search-path.js', () => {
  const actual = jest.requireActual('../../../../libs/local-runtime/src/postgres/search-path.js');
  return {
    ...actual,
    listBinDirectories: (layout) =>
      actual
        .listBinDirectories(layout)
        .filter((directory) => directory.includes('standing-postgres-')),
  };
});

let toolsDirectory;
let logLines;

beforeEach(() => {
  const path = process.env.PATH;
  registerTestCleanup(() => (process.env.PATH = path));
  process.env.PATH = toolsDirectory = createPrivateDirectory();
  logLines = [];
});

const ensureInstalled = (home) => ensurePostgres({ home, log: (line) => logLines.push(line) });

function writeScript(path, body) {
  writeFileSync(path, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
}

function createFakePostgres(major) {
  const directory = createPrivateDirectory();
  writeScript(join(directory, 'postgres'), `echo 'postgres (PostgreSQL) ${major}.1'`);
  symlinkSync('postgres', join(directory, 'initdb'));
  return directory;
}

function createFakeConda({ status }) {
  writeScript(
    join(toolsDirectory, 'micromamba'),
    `echo "$@" >> '${toolsDirectory}/calls'; mkdir -p "$5"; cp -R '${createFakePostgres(17)}' "$5/bin"; exit ${status}`,
  );
}

const readCalls = () => readFileSync(join(toolsDirectory, 'calls'), 'utf8').trim().split('\n');

test("prefers the data directory's major version, and skips versions before 14", () => {
  process.env.PATH = [13, 17, 15].map(createFakePostgres).join(':');
  const layout = getClusterLayout(createHome());

  expect([undefined, 15, 16].map((major) => findInstallation(layout, major).major)).toEqual([
    17, 15, 17,
  ]);
});

test('without PostgreSQL, the start error includes the install command', async () => {
  writeScript(join(toolsDirectory, 'brew'), 'exit 1');

  await expect(startPrivateCluster({ home: createHome() })).rejects.toThrow(
    /run: brew install postgresql@\d+$/,
  );
});

test('conda installs from conda-forge into the home once, and logs the command', async () => {
  createFakeConda({ status: 0 });
  const home = createHome();

  await ensureInstalled(home);
  await ensureInstalled(home);

  expect(readCalls()).toEqual([
    `create -y -q -p ${getClusterPath(home, 'conda')} --override-channels -c conda-forge postgresql>=14`,
  ]);
  expect(logLines).toEqual([expect.stringContaining('Installing it with: micromamba create')]);
});

test("reinstalls the data directory's major version in a moved home", async () => {
  createFakeConda({ status: 0 });
  const [home, moved] = [createHome(), createHome()];
  await ensureInstalled(home);
  mkdirSync(getClusterPath(home, 'data'));
  writeFileSync(getClusterPath(home, 'data', 'PG_VERSION'), '17\n');
  renameSync(home, moved);

  await ensureInstalled(moved);

  expect(readCalls()[1]).toMatch(/ postgresql=17$/);
});

test('tries the next installer after a failure', async () => {
  createFakeConda({ status: 3 });
  writeScript(join(toolsDirectory, 'brew'), `echo brew "$@" >> '${toolsDirectory}/calls'`);

  await expect(ensureInstalled(createHome())).rejects.toThrow(
    'PostgreSQL 14 or later was not found',
  );

  expect(logLines).toContain('That failed: micromamba ended with status 3');
  expect(readCalls()[1]).toMatch(/^brew install postgresql/);
});

test('without a terminal, sudo is never run', async () => {
  const getuid = jest.spyOn(process, 'getuid').mockReturnValue(1000);
  const { isTTY } = process.stdin;
  process.stdin.isTTY = false;
  registerTestCleanup(() => {
    getuid.mockRestore();
    process.stdin.isTTY = isTTY;
  });
  for (const name of ['apt-get', 'sudo'])
    writeScript(join(toolsDirectory, name), `touch '${toolsDirectory}/calls'`);

  await expect(ensureInstalled(createHome())).rejects.toThrow(
    'run: sudo apt-get update && sudo apt-get install',
  );

  expect(existsSync(join(toolsDirectory, 'calls'))).toBe(false);
});
