import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { buildBundles } from './bundle.js';
import { resolveFromRoot, requireSuccess, root, printProgress } from './project.js';

const sourceDirectories = ['apps', 'libs', 'migrations'];
const configFiles = ['package.json', 'package-lock.json', 'tsconfig.json', 'scripts/bundle.js'];
const digestFile = resolveFromRoot('dist', '.source-digest');
const emittedPrefix = 'TSFILE: ';

export function isBuilt() {
  return existsSync(digestFile) && readFileSync(digestFile, 'utf8') === computeSourceDigest();
}

/** Compiles over the old output and prunes afterwards, so a running service keeps its files. */
export function buildProject() {
  printProgress('Building...');
  const digest = computeSourceDigest();
  rmSync(digestFile, { force: true });
  removeStaleFiles(
    new Set([...compileTypeScript(), ...buildBundles(), ...buildConsole()]),
    resolveFromRoot('dist'),
  );
  writeFileSync(digestFile, digest);
}

/** Returns the emitted paths. */
function compileTypeScript() {
  const tsc = resolveFromRoot('node_modules', '@typescript', 'native', 'bin', 'tsc');
  const result = spawnSync(process.execPath, [tsc, '--listEmittedFiles'], {
    cwd: root,
    stdio: ['ignore', 'pipe', 2],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const emitted = new Set();
  for (const line of result.stdout?.split('\n') ?? []) {
    if (line.startsWith(emittedPrefix)) emitted.add(line.slice(emittedPrefix.length));
    else if (line) printProgress(line);
  }
  requireSuccess('The build', result);
  return emitted;
}

function buildConsole() {
  const args = [
    resolveFromRoot('node_modules', 'vite', 'bin', 'vite.js'),
    'build',
    resolveFromRoot('apps', 'console'),
  ];
  requireSuccess(
    "The console's build",
    spawnSync(process.execPath, args, { stdio: ['ignore', 2, 2] }),
  );
  return listFiles(resolveFromRoot('dist', 'console'));
}

function removeStaleFiles(currentPaths, directory) {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) removeStaleFiles(currentPaths, path);
    const isStale = entry.isDirectory() ? readdirSync(path).length === 0 : !currentPaths.has(path);
    if (isStale) rmSync(path, { recursive: true });
  }
}

/** Hashes contents, not modification times, to detect a deleted file or a branch switch. */
function computeSourceDigest() {
  const sources = sourceDirectories
    .map((directory) => resolveFromRoot(directory))
    .filter(existsSync)
    .flatMap(listFiles);
  const configs = configFiles.map((file) => resolveFromRoot(file)).filter(existsSync);
  const hash = createHash('sha256');
  for (const path of [...configs, ...sources.sort()]) {
    hash.update(`\0${relative(root, path)}\0`).update(readFileSync(path));
  }
  return hash.digest('hex');
}

function listFiles(directory) {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : listFiles(path);
    return entry.isFile() ? [path] : [];
  });
}
