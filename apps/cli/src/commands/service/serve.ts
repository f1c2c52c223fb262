import { join } from 'node:path';
import { adminKeyFile } from '#config';
import { loadSettings, type Settings } from '#config/server-settings';
import { formatPolicyLabel, getPolicyQuestions } from '#kernel';
import { recordProcess } from '#local-runtime/daemon';
import { ensurePostgres } from '#local-runtime/postgres';
import type { Service } from '#server';
import { waitForStopSignal } from '../../stop-signal.js';

export async function runService(options: { installPostgres?: boolean }): Promise<void> {
  const settings = loadSettings(process.env);
  if (options.installPostgres && !settings.databaseUrl) {
    await ensurePostgres({ home: settings.home, log: console.log });
  }
  const record = { role: 'service', pid: process.pid } as const;
  recordProcess(settings.home, record);
  // Imported after recordProcess, so that hooks see the service as starting during the slow load.
  const { startService } = await import('#server');
  const stopping = new AbortController();
  const stopped = waitForStopSignal().then(() => stopping.abort());
  const service = await startService(settings, stopping.signal).catch((error: unknown) => {
    if (stopping.signal.aborted) process.exit(0);
    throw error;
  });
  recordProcess(settings.home, { ...record, url: service.url });
  console.log(formatBanner(service, settings));
  await stopped;
  await service.stop();
  // A queue that is reconnecting to its backend would keep the event loop alive.
  process.exit(0);
}

function formatBanner(service: Service, settings: Settings): string {
  const { url, policy } = service;
  const executable = process.env.npm_lifecycle_event === 'start' ? 'npx standing' : 'standing';
  return `Standing is listening on ${url}

  Policy     ${formatPolicyLabel(policy)}
  Database   ${settings.databaseUrl ? 'STANDING_DATABASE_URL' : `private, in ${settings.home}`}
  Jobs       on ${settings.redisUrl ? 'Redis' : 'PostgreSQL'}
  Admin key  ${settings.adminKey ? 'STANDING_ADMIN_KEY' : join(settings.home, adminKeyFile)}
  Jev        ${formatJevNotice(service, settings).join('\n             ')}

Try next, in another terminal:
  ${executable} demo      a breach, its memory and its repair
  ${executable} status    what needs a person
  ${url}/docs`;
}

function formatJevNotice({ jev, policy }: Service, { home }: Settings): string[] {
  if (!jev) {
    return [
      'off: no call leaves this machine.',
      `To turn it on, put TYPESAFE_API_KEY in ${join(home, '.env')}`,
    ];
  }
  const disabledScopes = policy.jev.off_in_scopes;
  return [
    `on: ${jev.model} at ${jev.url}`,
    "It is sent each call's tool, input and directory, with the session's",
    'instructions and recent calls. Secrets are removed first.',
    `It is asked: ${Object.keys(getPolicyQuestions(policy)).join(', ')}`,
    ...(disabledScopes.length > 0 ? [`It is off in: ${disabledScopes.join(', ')}`] : []),
  ];
}
