import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '#config';
import { buildLocalUrl, defaultPort, getSocketPath, loadEnvironment, resolveHome } from '#config';
import { getServiceLogPath } from './files.js';
import { launchSupervisor } from './launch.js';
import { getServiceState, type ServiceState } from './state.js';

const pollIntervalMs = 40;
const restartHint = 'Run "standing stop", then "standing start".';

/**
 * Starts the local service if needed, and waits until it is healthy. Does nothing if STANDING_URL
 * points to another service.
 */
export async function ensureRunning(env: Environment, options: { waitMs: number }): Promise<void> {
  if (!isRemoteService(env)) await startInBackground(env, options);
}

/** Throws after `waitMs`; the service continues to start in the background. */
export async function startInBackground(
  env: Environment,
  { waitMs }: { waitMs: number },
): Promise<ServiceState> {
  const deadlineMs = performance.now() + waitMs;
  const logHint = `See ${getServiceLogPath(resolveHome(env))}`;
  const socketPath = getSocketPath(resolveHome(env));
  let hasLaunched = false;
  let hasSeenSupervisor = false;
  for (;;) {
    const state = await getServiceState(env);
    if (state.status === 'serving') return state;
    // The socket was deleted, or the process predates an upgrade. Waiting cannot fix either.
    if (state.status === 'unhealthy' && !existsSync(socketPath))
      throw new Error(`Standing is running without its socket, ${socketPath}. ${restartHint}`);
    hasSeenSupervisor ||= state.supervised;
    if (state.status === 'stopped') {
      // Retry a failure that predates this call: its cause may be fixed.
      if (hasLaunched || (hasSeenSupervisor && state.failure)) {
        const cause = state.failure ?? `It was stopped while starting. ${logHint}.`;
        throw new Error(`Standing could not start: ${cause}\nFix that, then run "standing start".`);
      }
      hasLaunched = await launchSupervisor(env);
    }
    if (performance.now() >= deadlineMs)
      throw new Error(`${formatTimeoutReason(state)} ${logHint}.`);
    await sleep(pollIntervalMs);
  }
}

function formatTimeoutReason({ status, url, failure }: ServiceState): string {
  if (status === 'unhealthy') {
    return `Standing at ${url} cannot decide calls. ${failure ?? restartHint}`;
  }
  if (status === 'starting' && failure) return `Standing could not restart: ${failure}\n`;
  return 'Standing is still starting. Try again in a moment, or run "standing start" to wait for it.';
}

function isRemoteService(processEnv: Environment): boolean {
  const env = loadEnvironment(processEnv);
  const ownUrl = buildLocalUrl(env.STANDING_HOST ?? '127.0.0.1', env.STANDING_PORT ?? defaultPort);
  const normalizeUrl = (url: string): string =>
    url.toLowerCase().replace('//localhost:', '//127.0.0.1:').replace(/\/$/, '');
  return normalizeUrl(env.STANDING_URL ?? ownUrl) !== normalizeUrl(ownUrl);
}
