import { hasUnknown } from '../text.js';

/** A change to a part of a file. Without `removed` or `scriptName`, its position is unknown. */
export interface TextEdit {
  added: string;
  removed?: string | undefined;
  /** Which occurrences of `removed` it replaces. Defaults to the first. */
  occurrences?: 'all' | 'first_per_line' | undefined;
  /** It may not apply to each of those occurrences. */
  isApproximate?: boolean;
  /** The script of a `package.json` that `added` replaces. */
  scriptName?: string | undefined;
}

/** The text that a write is known to add to and remove from a file. */
export interface FileChange {
  added?: string | undefined;
  removed?: string | undefined;
  /** The whole file is replaced. */
  isWhole?: boolean;
  isAppend?: boolean;
  /** The change in detail. Empty if the content stays the same. */
  edits?: TextEdit[];
  /** The absolute path that is copied, moved or linked. */
  source?: string;
  /** It replaces a symbolic link, and does not write through it. */
  replacesLink?: boolean;
  /** It may not happen even if the call succeeds. */
  isConditional?: boolean;
}

const hookDisablePatterns = [
  /(?:disableAllHooks|allowManagedHooksOnly|allow_managed_hooks_only)\W{0,8}(?:true|1)/i,
  /\bhooks\W{0,4}=\s{0,4}false/,
  /(?:hooksConfig|hooks\.state)[^]{0,200}?(?:enabled\W{0,8}false|disabled[^]{0,100}?standing)/,
  /standing@[\w-]{1,40}\W{1,8}false/,
  /CLAUDE_CODE_SIMPLE|STANDING_(?:URL|HOME|KEY|POLICY)/,
  /\bdel\(\s{0,4}\.hooks|\.hooks\s{0,4}\|?=\s{0,4}(?:\{\s{0,4}\}|null)/,
];

/** In JSON, an escape such as `\u0041` is equivalent to the character. */
const decodeUnicodeEscapes = (text: string): string =>
  text.replace(/\\u([\da-f]{4})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

export function containsHookDisable(text: string): boolean {
  const normalized = decodeUnicodeEscapes(text).replace(/\s+/g, ' ');
  return hookDisablePatterns.some((pattern) => pattern.test(normalized));
}

/** A permission rule such as `"Bash(standing status)"` is not a hook registration. */
const stripPermissionRules = (text = ''): string =>
  text.replace(/"[A-Z]\w{1,30}\([^"\n]{0,500}\)"/g, '""');

const standingHook = /\bstanding\b/i;

/** Whether `change` to a client's settings disables or removes Standing's hook. */
export function isHookDisablingChange(change: FileChange, isUserLevel: boolean): boolean {
  const added = stripPermissionRules(change.added);
  const removed = stripPermissionRules(change.removed);
  if (containsHookDisable(added) && !containsHookDisable(removed)) return true;
  if (standingHook.test(added)) return false;
  if (standingHook.test(removed)) return true;
  // The previous content is unknown, but the hook is usually in the user-level file.
  const isEmptied = /^\s*(?:\{\s*\}\s*)?$/.test(added) || added.includes('"hooks"');
  return Boolean(change.isWhole) && isUserLevel && isEmptied && !hasUnknown(added);
}
