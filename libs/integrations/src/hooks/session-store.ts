import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { createHomeFile, readHomeFile, writeHomeFile } from '#config';
import { toIdentifier } from './ids.js';

const retentionMs = 30 * 24 * 60 * 60 * 1000;

/** Key-value store for one session, with one file per key because hooks run concurrently. */
export class SessionStore {
  private readonly directory: string;

  constructor(home: string, client: string, session: string) {
    const sessionsDirectory = join(home, 'sessions');
    this.directory = join(sessionsDirectory, `${client}-${toIdentifier(session, 100, /[^\w-]/g)}`);
    if (mkdirSync(this.directory, { recursive: true, mode: 0o700 }))
      deleteExpiredSessions(sessionsDirectory);
  }

  read<Value>(name: string): Value | undefined {
    const text = readHomeFile(this.directory, name);
    return text ? (JSON.parse(text) as Value) : undefined;
  }

  /** Atomic across processes: the first writer wins. */
  getOrCreate<Value>(name: string, createValue: () => Value): Value {
    return (
      this.read<Value>(name) ??
      (JSON.parse(createHomeFile(this.directory, name, JSON.stringify(createValue()))) as Value)
    );
  }

  write(name: string, value: unknown): void {
    writeHomeFile(this.directory, name, JSON.stringify(value));
  }

  remove(name: string): void {
    rmSync(join(this.directory, name), { force: true });
  }

  listNames(prefix: string): string[] {
    return readdirSync(this.directory)
      .filter((name) => name.startsWith(prefix))
      .sort();
  }

  resetExpiry(): void {
    utimesSync(this.directory, new Date(), new Date());
  }
}

function deleteExpiredSessions(sessionsDirectory: string): void {
  for (const name of readdirSync(sessionsDirectory)) {
    const directory = join(sessionsDirectory, name);
    const modifiedAtMs = statSync(directory, { throwIfNoEntry: false })?.mtimeMs;
    if (modifiedAtMs && Date.now() - modifiedAtMs > retentionMs)
      rmSync(directory, { recursive: true, force: true });
  }
}
