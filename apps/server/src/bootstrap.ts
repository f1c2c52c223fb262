import type { AddressInfo } from 'node:net';
import type { Logger } from 'pino';
import {
  adminKeyFile,
  buildLocalUrl,
  createHomeFile,
  getSocketPath,
  urlFile,
  writeHomeFile,
} from '#config';
import type { Settings } from '#config/server-settings';
import type { JevStatus } from '#contract';
import type { Policy } from '#kernel';
import { startPrivateCluster } from '#local-runtime/postgres';
import { parsePolicy, readPolicy } from '#policy';
import { createApplication } from './application.js';
import { generateSecret } from './auth/secret.js';
import { JudgmentService } from './judgment/judgment.service.js';
import { LedgerService } from './ledger/ledger.service.js';
import { migrateDatabase } from './platform/database/migrate.js';
import { throwStartupError } from './platform/database/outage.js';
import { createSocketServer, listenOnSocket } from './platform/http/unix-socket.js';
import { createLogger, type Warn } from './platform/log.js';
import { Runtime } from './platform/runtime.js';
import { startTelemetry } from './platform/telemetry/telemetry-sdk.js';

export interface Service {
  url: string;
  adminKey: string;
  policy: Policy;
  jev: JevStatus;
  /** Finishes in-flight requests, then stops every component in reverse order. */
  stop(): Promise<void>;
}

/** Registers a function to run when the service stops. */
type Defer = (cleanup: () => Promise<void>) => void;

/** Aborting `stopping` cancels a running migration, and the returned promise rejects. */
export async function startService(settings: Settings, stopping?: AbortSignal): Promise<Service> {
  const [source, path] = readPolicy(settings.policy);
  const configured = { policy: parsePolicy(source, path), source };
  const log = createLogger(settings.logLevel);
  // The pg driver reads PGSSLMODE and other PG* variables, which belong to the user's application.
  for (const name of Object.keys(process.env)) if (/^PG[A-Z]/.test(name)) delete process.env[name];

  await using cleanups = new AsyncDisposableStack();
  const warn: Warn = (err) => log.warn({ err }, 'a component did not stop cleanly');
  const defer: Defer = (cleanup) => cleanups.defer(() => cleanup().catch(warn));
  const { home } = settings;
  const adminKey = settings.adminKey ?? createHomeFile(home, adminKeyFile, generateSecret());
  defer(await startTelemetry(settings.telemetry));

  const databaseUrl = settings.databaseUrl ?? (await startDatabase(home, log, defer));
  await migrateDatabase(databaseUrl, { hasJobs: !settings.redisUrl, stopping });

  const runtime = new Runtime(settings, configured, databaseUrl, adminKey, log);
  const application = await startApplication(runtime, defer);
  log.info({ url: application.url }, 'listening');
  const running = cleanups.move();
  return { ...application, adminKey, stop: () => running.disposeAsync() };
}

async function startDatabase(home: string, log: Logger, defer: Defer): Promise<string> {
  const cluster = await startPrivateCluster({ home, onProblem: (message) => log.warn(message) });
  defer(() => cluster.stop());
  return cluster.url;
}

/** Serves HTTP, on the port and the home's socket, over a database that is already migrated. */
async function startApplication(
  runtime: Runtime,
  defer: Defer,
): Promise<Pick<Service, 'url' | 'policy' | 'jev'>> {
  const { home, host, port } = runtime.settings;
  const app = await createApplication(runtime).catch(throwStartupError);
  defer(() => {
    runtime.isStopping = true;
    return app.close();
  });
  const socketServer = createSocketServer(app.getHttpAdapter().getInstance());
  await app.init().catch(throwStartupError);
  await app.listen(port, host).catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'EADDRINUSE') throw cause;
    throw new Error(`Port ${port} is in use. Stop what holds it, or set STANDING_PORT.`, { cause });
  });
  const url = buildLocalUrl(host, (app.getHttpServer().address() as AddressInfo).port);
  writeHomeFile(home, urlFile, url);
  await listenOnSocket(socketServer, getSocketPath(home));
  const { policy } = app.get(LedgerService).activeConfiguration;
  return { url, policy, jev: app.get(JudgmentService).getStatus() };
}
