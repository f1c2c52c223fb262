import pg from 'pg';

/** Under load, a pooler's assignments can look like sessions in one round. */
const poolerProbeRounds = 5;

/** Node's codes for a certificate that no trusted authority has signed. */
const untrustedCertificateCodes = /SELF_SIGNED_CERT|UNABLE_TO_GET_ISSUER|UNABLE_TO_VERIFY_LEAF/;

const untrustedCertificateAdvice =
  '. Unlike psql, Standing verifies the certificate with sslmode=require. In STANDING_DATABASE_URL, ' +
  "add sslrootcert=PATH with the server's or its authority's certificate, " +
  'or set sslmode=no-verify to encrypt without verification.';

/**
 * Throws if Standing cannot use the database. It changes no session setting, which a transaction
 * pooler would pass on to other applications.
 */
export async function checkDatabase(config: pg.ClientConfig): Promise<void> {
  const { encoding, hasSessions } = await inspectDatabase(config).catch(throwConnectionError);
  if (encoding !== 'UTF8' && encoding !== 'SQL_ASCII') {
    throw new Error(`The database's encoding is ${encoding}. Create it with ENCODING 'UTF8'.`);
  }
  if (!hasSessions) {
    throw new Error(
      'STANDING_DATABASE_URL names a connection pooler in transaction or statement mode, such as ' +
        'PgBouncer. Standing needs sessions, for LISTEN, advisory locks, settings and prepared ' +
        'statements. Connect to PostgreSQL directly, or set pool_mode = session for this database.',
    );
  }
}

async function inspectDatabase(
  config: pg.ClientConfig,
): Promise<{ encoding: string; hasSessions: boolean }> {
  await using cleanup = new AsyncDisposableStack();
  const connectClient = async (): Promise<pg.Client> => {
    const client = new pg.Client(config).on('error', () => undefined);
    await client.connect();
    return cleanup.adopt(client, () => client.end());
  };
  const first = await connectClient();
  const { rows } = await first.query<{ server_encoding: string }>('SHOW server_encoding');
  const hasSessions = await hasDedicatedBackends(first, await connectClient());
  return { encoding: rows[0]!.server_encoding, hasSessions };
}

/** Whether each of the two clients always reaches one backend, and not the other's. */
async function hasDedicatedBackends(first: pg.Client, second: pg.Client): Promise<boolean> {
  const clientsByPid = new Map<number, pg.Client>();
  for (let round = 0; round < poolerProbeRounds; round++) {
    // Twice each, or a round-robin pool of two backends would alternate with the clients.
    for (const client of [first, first, second, second]) {
      const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
      if (clientsByPid.getOrInsert(rows[0]!.pid, client) !== client) return false;
    }
  }
  return clientsByPid.size === 2;
}

function throwConnectionError(cause: NodeJS.ErrnoException): never {
  const advice = untrustedCertificateCodes.test(cause.code ?? '') ? untrustedCertificateAdvice : '';
  const message = `Cannot connect to the database: ${cause.message || cause.code}${advice}`;
  throw new Error(message, { cause });
}
