import type { Invocation } from '../shell/invocation.js';
import { extractLines, parseHunk } from './patch.js';

const fileHeader = /^--- (\S+).*\n\+\+\+ (\S+).*$/gm;

/** Checks the changes of the unified diffs in `paths`, or in stdin if there are none. */
export function inspectUnifiedDiffs(cmd: Invocation, paths: string[]): void {
  if (cmd.isEnabled('--check --stat --numstat --dry-run --cached -R --reverse')) return;
  const files = paths.filter((path) => path !== '-');
  const text =
    files.length > 0
      ? files.map((path) => cmd.findContent(path) ?? '').join('\n')
      : (cmd.stdin ?? '');
  cmd.analysis.consumeBudget(text.length);
  const headers = [...text.matchAll(fileHeader)];
  for (const [position, { 0: header, 1: oldName, 2: newName, index }] of headers.entries()) {
    const isDeletion = newName === '/dev/null';
    const path = (isDeletion ? oldName : newName)!.replace(/^[ab]\//, '');
    const body = text.slice(index + header.length, headers[position + 1]?.index);
    const [added, removed] = [
      extractLines(body, /(?<=^\+).*/gm),
      extractLines(body, /(?<=^-).*/gm),
    ];
    if (isDeletion) cmd.checkAccess('delete', path);
    else if (oldName === '/dev/null') cmd.checkAccess('write', path, { added, isWhole: true });
    else
      cmd.checkAccess('write', path, {
        added,
        removed,
        edits: body.split(/^@@.*/m).flatMap(parseHunk),
      });
  }
}
