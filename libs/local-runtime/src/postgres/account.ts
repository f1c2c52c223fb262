import { spawnSync } from 'node:child_process';
import { chmodSync, lchownSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ClusterLayout } from './layout.js';

export interface Account {
  uid: number;
  gid: number;
}

/** PostgreSQL refuses to run as root. Returns undefined for any other user. */
export function resolveDatabaseAccount(layout: ClusterLayout): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const account =
    process.platform === 'linux'
      ? (findDataOwner(layout) ?? findAccount('postgres') ?? findAccount('nobody'))
      : undefined;
  if (account) return account;
  throw new Error(
    'PostgreSQL refuses to run as root, and Standing can hand it to another account only on ' +
      'Linux with a "postgres" or "nobody" user. Run Standing as an ordinary user, or set ' +
      'STANDING_DATABASE_URL.',
  );
}

/** Sets the mode and owner that PostgreSQL requires, which a copy may have lost. */
export function setDataPermissions(directory: string, account: Account | undefined): void {
  chmodSync(directory, 0o700);
  if (!account || statSync(directory).uid === account.uid) return;
  try {
    setOwnerRecursively(directory, account);
  } catch (cause) {
    throw new Error(
      `Cannot give ${directory} to the database's account (${(cause as Error).message}). ` +
        'Run Standing as an ordinary user, or set STANDING_DATABASE_URL.',
      { cause },
    );
  }
}

/** Changes `directory` itself last, so that an interrupted run is repeated. */
function setOwnerRecursively(directory: string, account: Account): void {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) setOwnerRecursively(path, account);
    else lchownSync(path, account.uid, account.gid);
  }
  lchownSync(directory, account.uid, account.gid);
}

/** Keeps the existing owner, so that one run under sudo does not lock the user out. */
function findDataOwner(layout: ClusterLayout): Account | undefined {
  const data = statSync(layout.data, { throwIfNoEntry: false });
  if (!data || data.uid === 0 || data.uid !== statSync(layout.home).uid) return undefined;
  return { uid: data.uid, gid: data.gid };
}

function findAccount(name: string): Account | undefined {
  const { status, stdout } = spawnSync('id', [name], { encoding: 'utf8', env: { LC_ALL: 'C' } });
  const ids = status === 0 ? /^uid=(\d+)\S* gid=(\d+)/.exec(stdout) : null;
  return ids ? { uid: Number(ids[1]), gid: Number(ids[2]) } : undefined;
}
