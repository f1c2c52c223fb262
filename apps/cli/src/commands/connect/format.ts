import { escapeInvisible } from '#common/text';
import { extractIntegration, type SettingsChange } from '#integrations/connect';
import { printLines } from '../../output.js';

/** Sets exit code 1 without throwing, so that the remaining clients are processed. */
export function reportFailure(message: string): void {
  console.error(escapeInvisible(message));
  process.exitCode = 1;
}

/** Prints only Standing's entries, with keys masked: other entries may contain secrets. */
export function printChange({ target, from, to }: SettingsChange): void {
  if (from === to) return printLines(`${target.path}: no change`);
  const formatDiffLines = (sign: string, text: string | null): string[] =>
    extractIntegration(target, text)
      .split('\n')
      .filter(Boolean)
      .map((line) => `  ${sign} ${line.replace(/Bearer [^"]*/g, 'Bearer <key>')}`);
  printLines(`${target.path}:`, ...formatDiffLines('-', from), ...formatDiffLines('+', to));
}
