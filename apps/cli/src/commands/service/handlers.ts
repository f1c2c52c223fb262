import { resolve } from 'node:path';
import { findBuiltInPolicy, getConfiguredPolicy, loadEnvironment, resolveHome } from '#config';
import {
  getServiceLogPath,
  getServiceState,
  startInBackground,
  stopService,
} from '#local-runtime/daemon';
import {
  ensurePostgres,
  savePostgresLocation,
  stopAbandonedCluster,
} from '#local-runtime/postgres';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatStatus } from './format.js';

/** Allows for crash recovery of the private database. */
const waitMs = 120_000;

export async function startDaemon(options: { installPostgres?: boolean }): Promise<void> {
  const env = { ...process.env };
  const home = resolveHome(env);
  if (!loadEnvironment(env).STANDING_DATABASE_URL) {
    if (options.installPostgres) await ensurePostgres({ home, log: console.log });
    savePostgresLocation(home);
  }
  // The service's cwd is the home directory, so resolve a relative path here.
  if (env.STANDING_POLICY && !findBuiltInPolicy(env.STANDING_POLICY)) {
    env.STANDING_POLICY = resolve(getConfiguredPolicy(env));
  }
  const before = await getServiceState(env);
  if (before.status === 'unhealthy')
    console.log(`Waiting for ${before.url}, which is not answering...`);
  const { url, supervised } = await startInBackground(env, { waitMs });
  console.log(`Standing is ${before.status === 'serving' ? 'already ' : ''}running on ${url}`);
  if (supervised)
    console.log(`It logs to ${getServiceLogPath(home)}. Stop it with "standing stop".`);
}

export async function stopDaemon(): Promise<void> {
  const home = resolveHome(process.env);
  const wasRunning = await stopService(process.env);
  await stopAbandonedCluster(home);
  console.log(wasRunning ? 'Standing has stopped.' : `Standing is not running from ${home}.`);
}

export const showStatus = withService(async (client, options: OutputOptions) => {
  const status = await client.status();
  const needsAgents = !options.json && status.agents.suspended > 0;
  // An agent key is not authorized to list other agents.
  const suspended = needsAgents ? await client.agents({ suspended: true }).catch(() => []) : [];
  printResult(options, status, () => formatStatus(status, suspended));
});
