// Makes a checkout runnable before `npm start` and `npm test`, doing only what is out of date.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { buildProject, isBuilt } from './compiler.js';
import { installIfStale } from './dependencies.js';
import { exitWithError, printProgress } from './project.js';

installIfStale();
if (!isBuilt()) buildProject();

if (process.argv.includes('--postgres')) {
  const { ensurePostgres } = await import('#local-runtime/postgres');
  // Every home falls back to the default one, so the tests' temporary homes find this install.
  const home = join(homedir(), '.standing');
  await ensurePostgres({ home, log: printProgress }).catch((error) => exitWithError(error.message));
}
