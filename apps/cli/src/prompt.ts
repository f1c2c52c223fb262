import { createInterface } from 'node:readline/promises';
import { escapeInvisible } from '#common/text';

/** Returns undefined if stdin or `output` is not a TTY. */
export async function promptConfirmation(
  question: string,
  output: NodeJS.WriteStream = process.stdout,
): Promise<boolean | undefined> {
  if (!process.stdin.isTTY || !output.isTTY) return undefined;
  using terminal = createInterface({ input: process.stdin, output });
  const answer = await terminal.question(`${escapeInvisible(question)} [y/N] `);
  return /^y(es)?$/i.test(answer.trim());
}
