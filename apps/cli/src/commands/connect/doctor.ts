import { StandingClient, type StandingError } from '#client';
import { type Environment, loadConnection, loadEnvironment, resolveHome } from '#config';
import type { JevStatus, Status } from '#contract';
import {
  agentClients,
  checkFileModes,
  checkIntegrations,
  checkOtherJevHooks,
  clientTitles,
  createFault,
  createOk,
  createWarning,
  type Diagnostic,
  loadSavedProfile,
} from '#integrations/connect';
import { resolveProjectContext } from '#integrations/hooks';
import { getServiceState } from '#local-runtime/daemon';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';
import { jevDataDescription } from './consent.js';

/** Read-only: modifies no file and starts no service. */
export async function runDiagnostics(options: OutputOptions): Promise<void> {
  const { env } = process;
  const project = resolveProjectContext(process.cwd()).workspace;
  const [serviceChecks, status] = await checkService(env);
  const checks = [
    ...serviceChecks,
    ...(await checkIntegrations(env, project)),
    ...checkFileModes(env),
    ...checkOtherJevHooks(env, project),
  ];
  const ok = checks.every(({ status }) => status !== 'fault');
  const leaves_machine = listOutboundData(env, status);
  printResult(options, { ok, checks, leaves_machine }, formatDiagnostics);
  if (!ok) process.exitCode = 1;
}

type DiagnosticReport = { checks: Diagnostic[]; leaves_machine: string[] };

const labels = { ok: 'ok   ', warning: 'note ', fault: 'FAULT' };

function formatDiagnostics({ checks, leaves_machine }: DiagnosticReport): string {
  const width = Math.max(...checks.map(({ check }) => check.length));
  const rows = checks.map(
    (row) => `${labels[row.status]}  ${row.check.padEnd(width)}  ${row.detail}`,
  );
  const outbound = leaves_machine.map((line) => `  ${line}`);
  return escapeLines([...rows, '', 'What leaves this machine:', ...outbound]);
}

async function checkService(env: Environment): Promise<[Diagnostic[], Status?]> {
  const connection = loadConnection(env);
  const { url, socketPath } = connection;
  const key = connection.key ?? findClientKey(env);
  const client = new StandingClient({ ...connection, key, timeoutMs: 5_000, retries: 0 });
  const healthError = await client.checkHealth().then(
    () => undefined,
    (error: StandingError) => error,
  );
  if (healthError && healthError.status === undefined) {
    const { failure } = await getServiceState(env);
    const remedy = loadEnvironment(env).STANDING_URL
      ? 'Check STANDING_URL.'
      : 'Run: standing start';
    const detail = failure ? ` Its last start failed: ${failure}` : '';
    return [
      [createFault('service', `Nothing answers at ${socketPath ?? url}.${detail} ${remedy}`)],
    ];
  }
  if (healthError?.status === 503) {
    const detail = `The service at ${url} cannot record calls. ${healthError.message}`;
    return [[createFault('database', detail)]];
  }
  try {
    const status = await client.status();
    const summary = `Standing ${status.version} at ${url}, with the policy ${status.policy}`;
    const passed = [createOk('service', summary), createOk('database', 'It accepts writes.')];
    return [[...passed, checkJev(env, status.jev)], status];
  } catch (error) {
    return [[createFault('service', (error as Error).message)]];
  }
}

/** Skips invalid profiles, which `checkIntegrations` reports. */
function loadValidProfiles(env: Environment): { title: string; key?: string; jev?: boolean }[] {
  return agentClients.flatMap((client) => {
    try {
      return { title: clientTitles[client], ...loadSavedProfile(resolveHome(env), client) };
    } catch {
      return [];
    }
  });
}

const findClientKey = (env: Environment): string | undefined =>
  loadValidProfiles(env).find(({ key }) => key)?.key;

function checkJev(env: Environment, jev: JevStatus): Diagnostic {
  const offDetail = 'Off: the service has no TYPESAFE_API_KEY, so no model judges calls.';
  if (!jev) return createWarning('jev', offDetail);
  const declined = loadValidProfiles(env).filter((profile) => profile.jev === false);
  if (declined.length > 0) {
    const names = declined.map(({ title }) => title).join(' and ');
    const remedy = 'Restart the service without TYPESAFE_API_KEY, or connect with --jev.';
    return createFault('jev', `On, though you declined it for ${names}. ${remedy}`);
  }
  const counts = `${jev.model} at ${jev.url}: ${jev.requests} requests`;
  if (jev.requests === 0) return createWarning('jev', `${counts}, so its key is untried.`);
  if (jev.failures === 0) return createOk('jev', counts);
  const isDown = jev.circuit !== 'closed' || jev.failures >= jev.requests;
  const detail = `${counts}, ${jev.failures} failed (last: ${jev.last_failure}).`;
  return isDown ? createFault('jev', detail) : createWarning('jev', detail);
}

function listOutboundData(processEnv: Environment, status?: Status): string[] {
  const env = loadEnvironment(processEnv);
  const jev = status
    ? status.jev?.url
    : env.TYPESAFE_API_KEY && (env.STANDING_JEV_URL ?? 'TypeSafe');
  const listRemote = (url: string | undefined, description: string): string[] => {
    // Print only the hostname: the URL may contain a password.
    const host = url && URL.canParse(url) ? new URL(url).hostname : '';
    return /^(|localhost|127[.\d]+|\[::1\])$/.test(host) ? [] : [`To ${host}: ${description}.`];
  };
  const lines = [
    ...listRemote(
      env.STANDING_URL,
      'every prompt, tool call and result, for the service there to decide',
    ),
    ...(jev ? [`To Jev, at ${jev}: ${jevDataDescription}.`] : []),
    ...listRemote(env.STANDING_DATABASE_URL, 'the ledger, with the text of prompts and calls'),
    ...listRemote(env.STANDING_REDIS_URL, "the service's jobs"),
    ...listRemote(env.OTEL_EXPORTER_OTLP_ENDPOINT, "the service's telemetry"),
  ];
  return lines.length > 0 ? lines : ['Nothing.'];
}
