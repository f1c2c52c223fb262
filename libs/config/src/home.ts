import fs from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';

export type Environment = Record<string, string | undefined>;

/** Settings files are not read by a shell, so a leading `~` is expanded here. */
export const expandTilde = (path: string): string => path.replace(/^~(?=$|\/)/, homedir);

export const resolveHome = (env: Environment): string =>
  resolve(expandTilde(env.STANDING_HOME || '~/.standing'));

/** Trimming drops a byte order mark, and the spaces that make `parseEnv` join two lines. */
function readTrimmedLines(path: string): string[] | undefined {
  if (!fs.existsSync(path)) return undefined;
  return fs
    .readFileSync(path, 'utf8')
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
}

export const readHomeFile = (home: string, name: string): string | undefined =>
  readTrimmedLines(join(home, name))?.join('\n').trim();

/** Writes a file atomically, with mode 0600. */
export function writeHomeFile(home: string, name: string, text: string): void {
  fs.renameSync(writeTemporaryFile(home, name, text), join(home, name));
}

/** Like `writeHomeFile`, but keeps an existing file. Returns the stored text. */
export function createHomeFile(home: string, name: string, text: string): string {
  const path = writeTemporaryFile(home, name, text);
  try {
    fs.linkSync(path, join(home, name));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    fs.rmSync(path);
  }
  const storedText = readHomeFile(home, name);
  if (!storedText)
    throw new Error(`${join(home, name)} is empty. Delete it to have a new one made.`);
  return storedText;
}

function writeTemporaryFile(home: string, name: string, text: string): string {
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  const path = join(home, `.${name}.${process.pid}.${process.hrtime.bigint()}`);
  try {
    fs.writeFileSync(path, `${text}\n`, { mode: 0o600, flush: true });
  } catch (error) {
    // On a full disk, each attempt would leave an empty file.
    fs.rmSync(path, { force: true });
    throw error;
  }
  return path;
}

const blankOrComment = /^(?:#|$)/;
const assignment = /^(?:export )?\w+\s*=\s*(?:$|[^\s"'`]|(["'`]).*\1)/;

/** Validates each line: `parseEnv` silently drops the setting after a malformed line. */
function readEnvFile(path: string): Environment {
  const lines = readTrimmedLines(path) ?? [];
  const index = lines.findIndex((line) => !blankOrComment.test(line) && !assignment.test(line));
  // The line is not quoted, since it may contain a key.
  const message = 'expected NAME=value on one line, or a # comment, in UTF-8';
  if (index >= 0) throw new Error(`${path}:${index + 1}: ${message}`);
  return parseEnv(lines.filter((line) => !blankOrComment.test(line)).join('\n'));
}

/** Merges the home's `.env` with `env`, which takes precedence. An empty value is unset. */
export function loadEnvironment(env: Environment): Environment {
  const file = readEnvFile(join(resolveHome(env), '.env'));
  return Object.fromEntries(
    [...Object.entries(file), ...Object.entries(env)].filter(([, value]) => value !== ''),
  );
}
