import { parseEnv } from 'node:util';
import { StandingClient } from '#client';
import type { Environment } from '#config';
import { loadConnection, loadEnvironment, readHomeFile, resolveHome, writeHomeFile } from '#config';
import type { Status } from '#contract';
import type { AgentClient } from '#integrations/connect';
import { agentClients, clientTitles, loadSavedProfile } from '#integrations/connect';
import { ensureRunning, stopService } from '#local-runtime/daemon';
import { printLines } from '../../output.js';
import { promptConfirmation } from '../../prompt.js';

export const jevDataDescription =
  'your prompts and the tool calls that it judges, code included, less the secrets that Standing recognises';

/** The shell's TYPESAFE_API_KEY must not reach the service before the user consents. */
const omitJevKey = (env: Environment): Environment => ({ ...env, TYPESAFE_API_KEY: undefined });

export async function startAndGetStatus(env: Environment): Promise<Status> {
  await ensureRunning(omitJevKey(env), { waitMs: 120_000 });
  return new StandingClient(loadConnection(env)).status();
}

/**
 * Returns the consent to save for `clients`. Jev is enabled per service, not per client, so
 * this throws if the service's state conflicts with it.
 */
export async function resolveJevConsent(
  env: Environment,
  status: Status,
  clients: AgentClient[],
  { jev, yes }: { jev?: boolean; yes?: boolean },
): Promise<boolean | undefined> {
  const home = resolveHome(env);
  const { STANDING_URL: remoteUrl, TYPESAFE_API_KEY: key, STANDING_JEV_URL } = loadEnvironment(env);
  if (!status.jev && (remoteUrl || !key)) {
    printLines('Jev is off, as the service has no TYPESAFE_API_KEY: no model judges calls.');
    return jev;
  }
  const savedConsents = new Set(clients.map((client) => loadSavedProfile(home, client)?.jev));
  const jevUrl = status.jev?.url ?? STANDING_JEV_URL ?? 'TypeSafe';
  const question = `Jev, at ${jevUrl}, would be sent ${jevDataDescription}. Agree?`;
  let consent = jev ?? (savedConsents.size === 1 ? [...savedConsents][0] : undefined);
  if (!yes) consent ??= await promptConfirmation(question);
  const isOn = status.jev !== null || hasSavedJevKey(env);
  if (!consent && isOn) throw new Error(formatConsentError(jevUrl, remoteUrl, home));
  if (consent) {
    if (!remoteUrl) await enableJev(env, status, clients);
    printLines(`Jev, at ${jevUrl}, is sent ${jevDataDescription}.`);
  } else {
    keepJevDisabled(clients);
  }
  return consent;
}

function keepJevDisabled(clients: AgentClient[]): void {
  // The plugin runs in OpenCode's process: unsetting the key there also affects the user's tools.
  if (clients.includes('opencode')) {
    throw new Error(
      "Nothing was connected: OpenCode would start the service with this shell's TYPESAFE_API_KEY.\n" +
        'To agree, add --jev. To keep its calls from Jev, unset the key here and where OpenCode runs.',
    );
  }
  printLines(
    "Jev stays off: this shell's TYPESAFE_API_KEY is not saved, and is hidden from the hooks.",
    'To turn Jev on, connect with --jev. Starting the service by hand with that key set does so too.',
  );
}

const hasSavedJevKey = (env: Environment): boolean =>
  Boolean(parseEnv(readHomeFile(resolveHome(env), '.env') ?? '').TYPESAFE_API_KEY);

function formatConsentError(jevUrl: string, remoteUrl: string | undefined, home: string): string {
  const remedy = remoteUrl
    ? 'set STANDING_URL to a service that has no TYPESAFE_API_KEY'
    : `take TYPESAFE_API_KEY out of ${home}/.env if it is there, run "standing stop", and connect again`;
  return [
    `Nothing was connected: this service sends Jev, at ${jevUrl}, ${jevDataDescription}.`,
    `To agree, add --jev. To keep them from Jev, ${remedy}.`,
  ].join('\n');
}

/** Saves TYPESAFE_API_KEY and the approved Jev URL, for a service that a hook starts. */
async function enableJev(env: Environment, status: Status, clients: AgentClient[]): Promise<void> {
  const home = resolveHome(env);
  const declined = agentClients.filter(
    (client) => !clients.includes(client) && loadSavedProfile(home, client)?.jev === false,
  );
  if (declined.length > 0) {
    throw new Error(
      `Jev would also judge ${declined.map((client) => clientTitles[client]).join(' and ')}, for which you declined it.\n` +
        `To agree for all: standing connect ${[...clients, ...declined].join(' ')} --jev`,
    );
  }
  if (env.TYPESAFE_API_KEY && !hasSavedJevKey(env)) {
    const lines = ['TYPESAFE_API_KEY', 'STANDING_JEV_URL', 'STANDING_JEV_MODEL']
      .filter((name) => env[name])
      .map((name) => `${name}='${env[name]}'`);
    writeHomeFile(home, '.env', [readHomeFile(home, '.env'), ...lines].filter(Boolean).join('\n'));
    printLines(`Saved TYPESAFE_API_KEY in ${home}/.env.`);
  }
  if (status.jev) return;
  await stopService(env);
  if (!(await startAndGetStatus(env)).jev) {
    throw new Error('The service still runs without Jev. Restart it, and connect again.');
  }
}
