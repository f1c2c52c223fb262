import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { checkDatabase } from '../../../apps/server/src/platform/database/preflight.js';
import {
  createTempDirectory,
  findFreePort,
  spawnProcess,
  waitUntil,
} from '../../support/processes.js';
import { startDatabase, startService } from '../../support/service.js';

const executable = '/usr/sbin/pgbouncer';
const poolerMessage = 'a connection pooler in transaction or statement mode';

let database;

/** Starts PgBouncer in front of `database`, and returns its URL. */
async function startPgBouncer(settings) {
  const url = new URL(database.url);
  const port = await findFreePort();
  const configPath = join(createTempDirectory(), 'pgbouncer.ini');
  const lines = [
    '[databases]',
    `postgres = host=127.0.0.1 port=${url.port} user=${url.username} password=${url.password}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    // PgBouncer refuses to run as root.
    ...(process.getuid() === 0 ? ['user = nobody'] : []),
    ...Object.entries(settings).map((pair) => pair.join(' = ')),
  ];
  writeFileSync(configPath, lines.join('\n'));
  const { output } = spawnProcess(executable, [configPath]);
  await waitUntil(() => expect(output.stderr).toContain('process up'));
  return Object.assign(url, { port });
}

// Skipped locally without PgBouncer, but never in CI.
(process.env.CI || existsSync(executable) ? describe : describe.skip)('behind PgBouncer', () => {
  beforeAll(async () => (database = await startDatabase()));

  it('refuses transaction mode at start, and changes no table or session setting', async () => {
    const { href } = await startPgBouncer({ pool_mode: 'transaction', default_pool_size: 1 });
    await expect(startService({ STANDING_DATABASE_URL: href })).rejects.toThrow(poolerMessage);
    const client = await new pg.Client(href).connect();
    const { rows } = await client.query(
      `SELECT current_setting('statement_timeout') AS timeout, to_regclass('ledger') AS ledger`,
    );
    await client.end();
    expect(rows).toEqual([{ timeout: '0', ledger: null }]);
  });

  it.each([
    ['statement', 0, 1],
    ['transaction', 0, 3],
    ['transaction', 1, 2],
    ['transaction', 1, 4],
    ['transaction', 1, 20],
  ])(
    'refuses %s mode with server_round_robin = %i and %i open backends',
    async (pool_mode, server_round_robin, backendCount) => {
      const { href } = await startPgBouncer({ pool_mode, server_round_robin });
      const pool = new pg.Pool({ connectionString: href, max: backendCount });
      const begin = pool_mode === 'statement' ? 'SELECT' : 'BEGIN';
      const clients = await Promise.all(Array.from({ length: backendCount }, () => pool.connect()));
      for (const client of clients) await client.query(begin);
      for (const client of clients) await client.query('COMMIT').finally(() => client.release());
      await pool.end();
      await expect(checkDatabase({ connectionString: href })).rejects.toThrow(poolerMessage);
    },
  );

  it('decides, repairs and verifies in session mode', async () => {
    const { href } = await startPgBouncer({ pool_mode: 'session' });
    const service = await startService({ STANDING_DATABASE_URL: href });
    await service.override('coder', 'suspend');
    await service.override('coder', 'restore');
    await waitUntil(async () =>
      expect((await service.decide('coder')).relations.authorization).toBe('active'),
    );
    expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
    await service.stop();
  });

  it('names a self-signed certificate, and connects with either remedy', async () => {
    const directory = createTempDirectory();
    const [certificate, key] = ['server.crt', 'server.key'].map((name) => join(directory, name));
    const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost
      -addext subjectAltName=DNS:localhost,IP:127.0.0.1`;
    execFileSync('openssl', [...request.split(/\s+/), '-out', certificate, '-keyout', key], {
      stdio: 'pipe',
    });
    for (const path of [directory, key]) chmodSync(path, 0o755);
    const url = await startPgBouncer({
      client_tls_sslmode: 'require',
      client_tls_cert_file: certificate,
      client_tls_key_file: key,
    });
    const buildUrl = (search) => Object.assign(url, { search }).href;
    await expect(
      startService({ STANDING_DATABASE_URL: buildUrl('sslmode=require') }),
    ).rejects.toThrow(/self-signed certificate.*sslrootcert=PATH.*sslmode=no-verify/);
    for (const search of [`sslmode=verify-full&sslrootcert=${certificate}`, 'sslmode=no-verify'])
      await expect(checkDatabase({ connectionString: buildUrl(search) })).resolves.toBeUndefined();
  });
});
