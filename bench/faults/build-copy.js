import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The ledger's primary key would also reject a stale write, so both checks are removed. */
const patches = [
  ['dist/libs/ledger/src/write/commit-sql.js', 'WHERE stored.hash = excluded.base_hash', ''],
  ['dist/migrations/1798848000000-ledger.js', 'PRIMARY KEY (root, seq)', 'UNIQUE (root, seq, id)'],
];

/** Copies the build, so that a rebuild during the run does not affect it. */
export function copyBuild(project, copy) {
  for (const part of ['bin', 'dist', 'fixtures', 'policies', 'package.json']) {
    cpSync(join(project, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
}

/** Allows a replica to commit on a stale state. */
export function disableVersionCheck(copy) {
  for (const [file, check, replacement] of patches) {
    const source = readFileSync(join(copy, file), 'utf8');
    if (!source.includes(check)) throw new Error(`${file} does not contain "${check}".`);
    writeFileSync(join(copy, file), source.replace(check, replacement));
  }
}
