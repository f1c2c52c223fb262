import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Reads a JSON Lines file from the data directory, which is the script's first argument. */
export function readRows(file) {
  const directory = process.argv[2];
  if (!directory) {
    console.error(
      `Usage: node ${process.argv[1]} DATA_DIRECTORY, where the directory contains ${file}`,
    );
    process.exit(64);
  }
  const lines = readFileSync(join(directory, file), 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => JSON.parse(line));
}

export function computeQuantile(values, fraction) {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))];
}
