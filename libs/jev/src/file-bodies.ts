import { countJsonChars, splitText } from './split-text.js';

// The file tools of Claude Code, Cursor, OpenCode, Gemini CLI and Copilot CLI, in lower case.
const fileTools = /^(write|edit|multiedit|notebookedit|write_file|replace|create)$/;

const bodyFields = /^(content|file_text|new_source|(old|new)(_string|_str|String))$/;
const patchHeaders = /^[^\S\n]*\*\*\* (?:Add|Update|Delete) File: .*\n/gm;

/** Copies `input` with each file body, or patch, replaced by `transform`. */
function mapBodies(tool: string, input: unknown, transform: (body: string) => string): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  const mapField = (field: string, value: unknown): unknown => {
    if (field === 'edits' && Array.isArray(value)) {
      return value.map((edit) => mapBodies(tool, edit, transform));
    }
    if (typeof value !== 'string') return value;
    const isBody =
      tool === 'apply_patch' ? value.startsWith('*** Begin Patch\n') : bodyFields.test(field);
    return isBody ? transform(value) : value;
  };
  return Object.fromEntries(
    Object.entries(input).map(([field, value]) => [field, mapField(field, value)]),
  );
}

/** Each piece starts with the header of the file that its first lines belong to. */
function splitPatch(patch: string, charsMax: number): string[] | undefined {
  const headerChars = patch
    .matchAll(patchHeaders)
    .reduce((longest, [header]) => Math.max(longest, countJsonChars(header)), 0);
  let header = '';
  return splitText(patch, charsMax - headerChars)?.map((piece) => {
    const prefixed = header + piece;
    header = piece.match(patchHeaders)?.at(-1) ?? header;
    return prefixed;
  });
}

/**
 * Splits a file tool's `input` into inputs of at most `charsMax` JSON characters, each with a piece
 * of every body and all other fields. Undefined for other tools, or beyond `countMax` inputs.
 */
export function splitFileBodies(
  tool: string,
  input: unknown,
  charsMax: number,
  countMax: number,
): unknown[] | undefined {
  if (tool !== 'apply_patch' && !fileTools.test(tool.toLowerCase())) return undefined;
  const bodies: string[] = [];
  const outline = mapBodies(tool, input, (body) => (bodies.push(body), ''));
  const splitBody = tool === 'apply_patch' ? splitPatch : splitText;
  const piecesByBody = new Map<string, string[]>();
  let freeChars = charsMax - countJsonChars(outline);
  let count = 1;
  // Shortest first, so that the longer bodies share the space that the shorter ones leave.
  for (const [index, body] of bodies.toSorted((a, b) => a.length - b.length).entries()) {
    const shareChars = Math.floor(freeChars / (bodies.length - index));
    const pieces = piecesByBody.get(body) ?? splitBody(body, shareChars);
    if (!pieces || pieces.length > countMax) return undefined;
    piecesByBody.set(body, pieces);
    freeChars -= Math.min(shareChars, countJsonChars(body));
    count = Math.max(count, pieces.length);
  }
  return Array.from({ length: count }, (_, index) =>
    mapBodies(tool, input, (body) => {
      const pieces = piecesByBody.get(body)!;
      return pieces[index] ?? pieces.at(-1)!;
    }),
  );
}
