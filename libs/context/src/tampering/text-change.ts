import type { FileWrite } from '#guard';
import type { TextChange } from './test-code.js';

/** The lines of `text` that a sed script such as `3,5d` or `/name/d` deletes. */
function findDeletedLines(script: string, text: string): string | undefined {
  const [, first, last = first, literal] =
    /^(?:(\d+)(?:,(\d+|\$))?|\/([\w .=(-]+)\/)d$/.exec(script) ?? [];
  if (!first && !literal) return undefined;
  const lines = text.split('\n');
  if (literal) return lines.filter((line) => line.includes(literal)).join('\n');
  return lines.slice(Number(first) - 1, last === '$' ? undefined : Number(last)).join('\n');
}

function describeEdit(
  { added = '', removed = '', edits }: FileWrite,
  oldText?: string,
): TextChange {
  if (!edits) return { before: removed, after: added };
  const after = edits
    .map(({ added: text, scriptName }) => (scriptName ? `"${scriptName}": "${text}"` : text))
    .join('\n');
  if (edits.every((edit) => edit.removed !== undefined))
    return { before: edits.map((edit) => edit.removed).join('\n'), after };
  // Otherwise `removed` is a sed script or pattern, whose words say what it matches.
  const deleted = oldText === undefined ? undefined : findDeletedLines(removed, oldText);
  const isInsertion = after !== '' && added === '';
  const words = removed.replace(/^\/(?!expect)|\/d$|\\\w|\\/g, ' ');
  return { before: deleted ?? (isInsertion ? '' : words), after };
}

/** Combines one call's `writes` to a file, whose text was `oldText`. */
export function combineWrites(writes: FileWrite[], oldText: string | undefined): TextChange {
  const start = writes.findLastIndex(({ isWhole }) => isWhole);
  const changes = writes
    .slice(Math.max(0, start))
    .map((write, index) => describeEdit(write, index === 0 ? oldText : undefined));
  const after = changes.map((change) => change.after).join('\n');
  return {
    before: start === -1 ? changes.map((change) => change.before).join('\n') : oldText,
    after,
  };
}
