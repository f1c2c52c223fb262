import { isJsonObject } from '#common/json';
import type { TextEdit } from '../paths/hook-settings.js';

/** Returns undefined if `text` is not a JSON object. */
export function parseJsonObject(text: string): Record<string, unknown> | undefined {
  try {
    // npm accepts a byte order mark, which `trim` removes.
    const value: unknown = JSON.parse(text.trim());
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function setPackageScript(text: string, name: string, script: string): string | undefined {
  const manifest = parseJsonObject(text);
  if (!manifest) return undefined;
  const scripts = { ...(isJsonObject(manifest.scripts) && manifest.scripts), [name]: script };
  return JSON.stringify({ ...manifest, scripts }, undefined, 2);
}

/** Returns the edited text, or undefined if `edit` has no known position in `text`. */
export function applyEdit(text: string, edit: TextEdit): string | undefined {
  const { removed, added, occurrences, scriptName } = edit;
  if (scriptName !== undefined) return setPackageScript(text, scriptName, added);
  if (!removed || !text.includes(removed)) return undefined;
  if (occurrences === 'all') return text.replaceAll(removed, () => added);
  const sections = occurrences === 'first_per_line' ? text.split('\n') : [text];
  return sections.map((section) => section.replace(removed, () => added)).join('\n');
}

/** The text that `edit` puts in a file whose other content is unknown. */
export const getFragment = ({ added, scriptName }: TextEdit): string =>
  scriptName === undefined ? added : `${JSON.stringify(scriptName)}: ${JSON.stringify(added)}`;

/** Whether `edit` replaces the whole of `fragment`. */
export const replacesFragment = ({ removed, scriptName }: TextEdit, fragment: string): boolean =>
  scriptName === undefined
    ? Boolean(removed?.includes(fragment))
    : !fragment.includes('\n') && fragment.startsWith(`${JSON.stringify(scriptName)}: `);

const substitution =
  /^s([^\w\s\\])((?:\\.|(?!\1)[^\\\n])*)\1((?:\\[^]|(?!\1)[^\\\n])*)(?:\1(\w*))?/;
const unescapeText = (text: string): string =>
  text.replace(/\\([^])/g, (_, letter: string) => ({ n: '\n', t: '\t' })[letter] ?? letter);

/** Converts one sed or Perl command to an edit, which is exact for a literal substitution. */
export function parseLineEdit(command: string, hasAddress: boolean): TextEdit {
  const [, , pattern, replacement = '', flags = ''] = substitution.exec(command) ?? [];
  if (pattern === undefined) return { added: unescapeText(command.replace(/^[aic]\\?/, '')) };
  const added = unescapeText(replacement);
  const unanchored = pattern.replace(/^\^|(?<!\\)\$$/g, '');
  const isLiteral = !/[*+?[({^$|]|\\\w/.test(unanchored) && !/(?<!\\)&|[\\$]\d/.test(replacement);
  if (!isLiteral) return { added: unescapeText(replacement.replace(/(?<!\\)&|\\\d/g, '')) };
  return {
    removed: unescapeText(unanchored),
    added,
    occurrences: flags ? 'all' : 'first_per_line',
    isApproximate: hasAddress || unanchored !== pattern || !/^g?$/.test(flags),
  };
}
