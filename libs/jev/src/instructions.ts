import type { Instruction } from '#engine';
import { countJsonChars, splitText } from './split-text.js';

const continuationMarker = '…';
const emptyListChars = countJsonChars([{ author: 'agent', text: continuationMarker }]);

/** Keeps the last copy of each instruction, since it overrides whatever came before it. */
export function removeDuplicates(instructions: Instruction[]): Instruction[] {
  const seen = { user: new Set<string>(), agent: new Set<string>() };
  return instructions
    .toReversed()
    .filter(({ author, text }) => !seen[author].has(text) && seen[author].add(text))
    .toReversed();
}

/**
 * Splits `instructions` into consecutive windows of at most `charsMax` JSON characters, oldest
 * first, and omits nothing. Undefined if `charsMax` is too small.
 */
export function splitInstructions(
  instructions: Instruction[],
  charsMax: number,
): Instruction[][] | undefined {
  const windows: Instruction[][] = [[]];
  let windowChars = 1;
  for (const { author, text } of instructions) {
    const pieces = splitText(text, charsMax - emptyListChars);
    if (!pieces) return undefined;
    for (const [index, piece] of pieces.entries()) {
      const item = { author, text: index === 0 ? piece : continuationMarker + piece };
      const itemChars = countJsonChars(item) + 1;
      if (windowChars + itemChars > charsMax) {
        windows.push([]);
        windowChars = 1;
      }
      windows.at(-1)!.push(item);
      windowChars += itemChars;
    }
  }
  return windows;
}
