import { get } from 'node:http';
import { type Environment, getSocketPath, readHomeFile, resolveHome } from '#config';
import { connectToSocket } from '#config/socket';
import { isDiskFull } from '#local-runtime/process';
import { failureFileName, getRunDirectory } from './files.js';
import { listLiveProcesses } from './records.js';

const healthTimeoutMs = 1_000;

export interface ServiceState {
  /** `unhealthy`: listening, but the health check fails, as when the database is down. */
  status: 'serving' | 'unhealthy' | 'starting' | 'stopped';
  /** Whether it restarts after a crash. False for a foreground `standing serve`. */
  supervised: boolean;
  pid?: number;
  url?: string;
  /** The error of the latest failed background start, or a full disk. */
  failure?: string;
}

/** Uses process records, so another program on the same port is not mistaken for the service. */
export async function getServiceState(env: Environment): Promise<ServiceState> {
  const home = resolveHome(env);
  const live = listLiveProcesses(home);
  const supervised = live.some(({ role }) => role === 'supervisor');
  const { pid, url } = live.find((record) => record.url) ?? {};
  if (url && (await isHealthy(home))) return { status: 'serving', supervised, pid, url };
  const diskFailure = isDiskFull(home) ? `The disk of ${home} is full.` : undefined;
  if (url) return { status: 'unhealthy', supervised, pid, url, failure: diskFailure };
  const failure =
    diskFailure ?? (readHomeFile(getRunDirectory(home), failureFileName) || undefined);
  return { status: live.length > 0 ? 'starting' : 'stopped', supervised, failure };
}

function isHealthy(home: string): Promise<boolean> {
  const options = {
    path: '/v1/health',
    createConnection: () => connectToSocket(getSocketPath(home)),
    signal: AbortSignal.timeout(healthTimeoutMs),
  };
  return new Promise((resolve) => {
    get(options, (response) => {
      resolve(response.resume().statusCode === 200);
    }).on('error', () => resolve(false));
  });
}
