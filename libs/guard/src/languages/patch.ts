import type { TextEdit } from '../paths/hook-settings.js';
import type { Program } from '../program.js';
import { define, edits, type Rule, unresolved } from '../rule.js';
import type { Invocation } from '../shell/invocation.js';
import { hasUnknown, UNKNOWN } from '../text.js';

const invalidPatch = define.unknown('patch.unread', 'It is not a patch that names its files.');

const header = /^[ \t]{0,40}\*\*\* (Add File|Update File|Delete File|Move to):(.*)/gm;

export const extractLines = (body: string, pattern: RegExp): string =>
  body.match(pattern)?.join('\n') ?? '';

export function parseHunk(hunk: string): TextEdit[] {
  if (!/^[+-]/m.test(hunk)) return [];
  return [
    {
      removed: extractLines(hunk, /(?<=^[ -]).*|(?<=\n)(?=\n[ +-])/gm),
      added: extractLines(hunk, /(?<=^[ +]).*|(?<=\n)(?=\n[ +-])/gm),
    },
  ];
}

/** Inspects a patch in Codex's format. `getInvocation` gives the target for a path's findings. */
export function inspectPatchText(text: string, getInvocation: (path: string) => Invocation): Rule {
  const headers = [...text.matchAll(header)];
  for (const [position, { 1: kind, 2: name = '', index }] of headers.entries()) {
    const path = name.trim();
    const cmd = getInvocation(path);
    const next = headers[position + 1];
    if (kind === 'Delete File') cmd.checkAccess('delete', path);
    else if (next?.[1] === 'Move to') cmd.checkAccess('move', path);
    else {
      const body = text.slice(index, next?.index);
      const previous = headers[position - 1];
      if (kind === 'Move to' && previous) {
        const added = cmd.findContent(previous[2]!.trim()) ?? UNKNOWN;
        cmd.analysis.files.addWrite({ path: cmd.classifyPath(path).path, added, isWhole: true });
      }
      const isWhole = kind === 'Add File';
      cmd.checkAccess('write', path, {
        added: extractLines(body, /(?<=^\+).*/gm) + (isWhole ? '\n' : ''),
        removed: extractLines(body, /(?<=^-).*/gm),
        isWhole,
        edits: isWhole ? undefined : body.split(/^@@.*/m).flatMap(parseHunk),
      });
    }
  }
  return headers.length > 0 ? edits : invalidPatch;
}

export const applyPatch: Program = {
  names: 'apply_patch applypatch',
  inspect(cmd) {
    const text = cmd.args[0] ?? cmd.stdin ?? '';
    if (hasUnknown(text)) cmd.addFinding(unresolved);
    return inspectPatchText(text, () => cmd);
  },
};
