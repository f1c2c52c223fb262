import { setTimeout } from 'node:timers/promises';
import { createPostgresBackend, DEFAULT_SCHEMA, type JobsOptions, Queue, Worker } from 'bullmq';
import pg from 'pg';
import { createSharedPoolConfig } from '../platform/database/connection.js';
import type { Warn } from '../platform/log.js';
import type { Runtime } from '../platform/runtime.js';

const closeTimeoutMs = 3_000;
// A worker that runs after a failed start retries without yielding, and blocks the event loop.
const manualStart = { autorun: false };

/** Reconnects if the connection breaks, stalls, or points at a demoted primary. */
const redisReconnectOptions = {
  retryStrategy: (): number => 500,
  // Must exceed BullMQ's 5 s blocking read.
  socketTimeout: 10_000,
  reconnectOnError: ({ message }: Error): boolean => message.includes('READONLY'),
};

interface QueueOptions<Data> {
  name: string;
  concurrency: number;
  run: (data: Data) => Promise<void>;
  warn: Warn;
}

interface QueueBackend {
  queue: Pick<Queue, 'addBulk' | 'removeDeduplicationKey' | 'close' | 'waitUntilReady'>;
  worker: Pick<Worker, 'close' | 'run' | 'waitUntilReady'>;
  pool?: pg.Pool;
}

export interface OpenQueue<Data> {
  /** Logs failures instead of throwing. */
  add(jobs: { name: string; data: Data; opts: JobsOptions }[]): Promise<void>;
  removeDeduplicationKey(id: string): Promise<unknown>;
  close(): Promise<void>;
}

/** A BullMQ queue with its own worker, on Redis when one is configured and on PostgreSQL otherwise. */
export async function openQueue<Data>(
  { settings: { redisUrl }, databaseUrl }: Runtime,
  queueOptions: QueueOptions<Data>,
): Promise<OpenQueue<Data>> {
  const { warn } = queueOptions;
  const { queue, worker, pool } = redisUrl
    ? connectToRedis(redisUrl, queueOptions)
    : connectToPostgres(databaseUrl, queueOptions);
  // BullMQ's `close` never resolves while the backend is down.
  const closeQueue = async (): Promise<void> => {
    const closed = Promise.allSettled([worker.close(), queue.close()]).then(() => pool?.end());
    await Promise.race([closed, setTimeout(closeTimeoutMs, undefined, { ref: false })]);
  };
  const started = Promise.all([worker.waitUntilReady(), queue.waitUntilReady()]).then(
    () => void worker.run().catch(warn),
  );
  // Startup does not wait for Redis, so that decisions work during a Redis outage.
  if (redisUrl) started.catch(warn);
  else {
    await started.catch(async (error: unknown) => {
      await closeQueue();
      throw error;
    });
  }
  return {
    add: async (jobs) => void (await queue.addBulk(jobs).catch(warn)),
    removeDeduplicationKey: (id) => queue.removeDeduplicationKey(id).catch(warn),
    close: closeQueue,
  };
}

function connectToRedis<Data>(url: string, queueOptions: QueueOptions<Data>): QueueBackend {
  const { name, concurrency, run, warn } = queueOptions;
  const connection = { url, ...redisReconnectOptions };
  const options = { connection, concurrency, ...manualStart };
  return {
    queue: new Queue(name, { connection }).on('error', warn),
    worker: new Worker<Data>(name, ({ data }) => run(data), options).on('error', warn),
  };
}

function connectToPostgres<Data>(url: string, queueOptions: QueueOptions<Data>): QueueBackend {
  const { name, concurrency, run, warn } = queueOptions;
  // Without an explicit pool, BullMQ opens a connection that lacks our timeouts.
  const connection = new pg.Pool({
    ...createSharedPoolConfig(url, `search_path = ${DEFAULT_SCHEMA}`),
    max: 4,
    // Jobs queue for the 4 connections.
    connectionTimeoutMillis: 10_000,
  });
  const options = { connection, concurrency, ...manualStart, runRetryDelay: 500 };
  const processJob = ({ data }: { data: Data }): Promise<void> => run(data);
  return {
    pool: connection,
    queue: new Queue(name, { connection }, createPostgresBackend).on('error', warn),
    worker: new Worker(name, processJob, options, createPostgresBackend).on('error', warn),
  };
}
