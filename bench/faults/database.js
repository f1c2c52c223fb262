import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { setDataPermissions } from '../../dist/libs/local-runtime/src/postgres/account.js';
import { Launcher } from '../../dist/libs/local-runtime/src/postgres/launcher.js';
import { getClusterLayout } from '../../dist/libs/local-runtime/src/postgres/layout.js';
import { requireInstallation } from '../../dist/libs/local-runtime/src/postgres/private-cluster.js';
import { toSettingArguments } from '../../dist/libs/local-runtime/src/postgres/settings.js';
import { Proxy } from './proxy.js';
import { killProcess, findFreePort, isRunning, waitUntil } from './helpers.js';

const settings = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  shared_buffers: '64MB',
  // A promoted standby keeps this setting, so it acknowledges nothing until it has a standby.
  synchronous_standby_names: 'standby',
  wal_keep_size: '256MB',
  wal_retrieve_retry_interval: '100ms',
  max_wal_size: '64MB',
  log_min_error_statement: 'panic',
};

/** A primary and its synchronous standby. Clients and replication each go through a proxy. */
export class Database {
  clientProxy = new Proxy();
  replication = new Proxy();
  #password = randomUUID();
  #nodes = [];

  constructor(directory) {
    const layout = getClusterLayout(directory);
    this.directory = directory;
    this.programs = requireInstallation(layout).binDirectory;
    this.launcher = new Launcher(layout, this.programs);
    this.log = openSync(join(directory, 'postgres.log'), 'a');
  }

  getUrl = (port) => `postgres://standing:${this.#password}@127.0.0.1:${port}/postgres`;

  async start() {
    await Promise.all([this.clientProxy.open(), this.replication.open()]);
    this.primary = this.#createNode();
    const { data } = this.primary;
    setDataPermissions(data, this.launcher.account);
    await this.launcher.run({
      program: 'initdb',
      data,
      args: ['-U', 'standing', '-E', 'UTF8', '--auth=trust', '--no-sync'],
    });
    await this.#startNode(this.primary);
    await this.query(`SET synchronous_commit = local;
      ALTER ROLE standing PASSWORD '${this.#password}'`);
    const rules = ['all', 'replication'].map((to) => `host ${to} all 127.0.0.1/32 scram-sha-256\n`);
    writeFileSync(join(data, 'pg_hba.conf'), rules.join(''));
    await this.query('SELECT pg_reload_conf()');
    await this.#serveWithNewStandby();
  }

  async query(text, { port } = this.primary) {
    const client = new pg.Client(this.getUrl(port)).on('error', () => {});
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  }

  /** Both signals skip the shutdown checkpoint, so the restart goes through crash recovery. */
  async crashAndRestart(signal, { isReplicating = true } = {}) {
    await killProcess(this.primary.child, signal);
    await this.#startNode(this.primary);
    this.clientProxy.setTarget(this.primary.port);
    if (isReplicating) this.replication.setTarget(this.primary.port);
  }

  /** Discards the primary, including its unreplicated commits. */
  async promote() {
    const lost = this.primary;
    this.clientProxy.setTarget(undefined);
    this.replication.setTarget(undefined);
    await killProcess(lost.child, 'SIGQUIT');
    await this.query('SELECT pg_promote(true, 180)', this.standby);
    this.primary = this.standby;
    rmSync(lost.data, { recursive: true });
    await this.#serveWithNewStandby();
  }

  async stop() {
    this.clientProxy.close();
    this.replication.close();
    await Promise.all(this.#nodes.map(({ child }) => child && killProcess(child, 'SIGQUIT')));
    for (const { data } of this.#nodes) rmSync(data, { recursive: true, force: true });
    this.launcher.dispose();
  }

  #createNode() {
    const node = { data: join(this.directory, `postgres-${this.#nodes.length}`) };
    mkdirSync(node.data);
    this.#nodes.push(node);
    return node;
  }

  /** Retries, because a killed server's child processes may briefly hold its shared memory. */
  #startNode(node, extraSettings = {}) {
    return waitUntil('PostgreSQL to start', async () => {
      if (!node.child || !isRunning(node.child)) {
        node.port = await findFreePort();
        const args = toSettingArguments({ ...settings, ...extraSettings, port: node.port });
        const { data } = node;
        node.child = this.launcher.spawn({ program: 'postgres', data, args, output: this.log });
      }
      return this.query('SELECT', node);
    });
  }

  async #serveWithNewStandby() {
    const { port } = this.primary;
    this.clientProxy.setTarget(port);
    this.replication.setTarget(port);
    this.standby = this.#createNode();
    const { data } = this.standby;
    const copy = ['-d', this.getUrl(port), '-D', data, '-c', 'fast', '--no-sync', '--no-manifest'];
    await promisify(execFile)(join(this.programs, 'pg_basebackup'), copy, { env: {} });
    writeFileSync(join(data, 'standby.signal'), '');
    setDataPermissions(data, this.launcher.account);
    const primary_conninfo = `${this.getUrl(this.replication.port)}?application_name=standby`;
    await this.#startNode(this.standby, { primary_conninfo });
    await waitUntil('the standby to catch up', async () => {
      const rows = await this.query(`SELECT FROM pg_stat_replication WHERE sync_state = 'sync'`);
      return rows.length > 0;
    });
  }
}
