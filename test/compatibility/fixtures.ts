import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { waitUntil, findFreePort, createTempDirectory } from '../support/processes.js';
import { startDatabase, startService } from '../support/service.js';

export const getFixturePath = (name) => join(__dirname, 'format-1', name);
export const readFixture = (name) => readFileSync(getFixturePath(name), 'utf8');

/** The answers that the release gave on the fixtures. */
export const expected = JSON.parse(readFixture('expected.json'));

/** Writes the user's files into a temporary home directory. `files` has their text by path. */
export async function restoreUserFiles() {
  const userHome = createTempDirectory();
  const files = JSON.parse(readFixture('user-files.json').replaceAll('/home/dev', userHome));
  files['.standing/.env'] = files['.standing/.env'].replace('7411', String(await findFreePort()));
  for (const [name, text] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(userHome, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(userHome, name), text, { mode: 0o600 });
  }
  return { userHome, home: join(userHome, '.standing'), files };
}

export async function restoreDatabaseDump() {
  const database = await startDatabase();
  // The dump clears the search_path of its connection, which returns to the pool.
  await database.query(`${readFixture('database.sql')} RESET ALL`);
  return database;
}

/** Starts the service at `expected.probeTime`, and waits until it has applied the pending repair. */
export async function startServiceAtProbeTime(env) {
  const service = await startService({
    ...env,
    NODE_OPTIONS: `--import=${pathToFileURL(join(__dirname, 'clock.js'))}`,
    CLOCK_OFFSET_MS: String(Date.parse(expected.probeTime) - Date.now()),
  });
  await waitUntil(async () => {
    expect((await service.get('/v1/agents/repairing')).body.suspended_scopes).toEqual([]);
  });
  return service;
}
