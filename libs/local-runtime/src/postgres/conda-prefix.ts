import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The prefix compiled into the executables, or undefined if conda did not install them. */
export function findCondaPrefix(prefix: string): string | undefined {
  if (!existsSync(join(prefix, 'conda-meta'))) return undefined;
  const options = execFileSync(join(prefix, 'bin', 'pg_config'), ['--configure']).toString();
  return /'--prefix=(.+?)' '--/.exec(options)?.[1];
}

/** Replaces `from` with `to` in place and pads with NUL bytes, as conda does. */
export function replacePrefix(executable: Buffer, from: string, to: string): void {
  if (Buffer.byteLength(to) > Buffer.byteLength(from)) {
    throw new Error(`Cannot run the PostgreSQL in ${from} for root: its path is too short.`);
  }
  let offset = -1;
  while ((offset = executable.indexOf(from, offset + 1)) !== -1) {
    const end = executable.indexOf(0, offset);
    const rest = executable.subarray(offset + Buffer.byteLength(from), end);
    const replaced = Buffer.concat([Buffer.from(to), rest]);
    executable.fill(0, offset, end);
    replaced.copy(executable, offset);
  }
}
