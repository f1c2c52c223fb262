// Sentinel characters replace the parts of a string that are known only at run time. They do not
// occur in ordinary arguments, and an argument that contains one is treated as unknown.

/** Any text. */
export const UNKNOWN = '\u0001';
/** Text that is downloaded, or decoded from an obfuscating encoding. */
export const DOWNLOAD = '\u0002';
/** The value of a secret. */
export const SECRET = '\u0003';
/** Prefix of output that lists paths, each matching one of the globs that follow. */
export const LISTING = '\u0004';

const sentinel = new RegExp(`[${UNKNOWN}-${LISTING}]`);

export const hasUnknown = (text: string): boolean => sentinel.test(text);

const sentinels = new RegExp(`${sentinel.source}+`, 'g');

/** Replaces each unknown part with `*`, for text that leaves the guard. */
export const replaceUnknown = (text: string): string => text.replace(sentinels, '*');

/** Returns the unknown output of a program, with the taint of its `input`. */
export function propagateTaint(input: string | undefined): string {
  if (input?.includes(DOWNLOAD)) return DOWNLOAD;
  return input?.includes(SECRET) ? SECRET : UNKNOWN;
}

export const splitWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);

export const toWordSet = (words: string): ReadonlySet<string> => new Set(splitWords(words));

/** Expands a table whose keys are lists of names into a map with one entry per name. */
export const indexByWord = <T>(
  table: Record<string, T>,
  toKey = (name: string): string => name,
): Map<string, T> =>
  new Map(
    Object.entries(table).flatMap(([names, value]) =>
      splitWords(names).map((name) => [toKey(name), value] as const),
    ),
  );

/** Returns the first capture group of each of `texts` that matches `pattern`. */
export const extractCaptures = (texts: string[], pattern: RegExp): string[] =>
  texts.flatMap((text) => pattern.exec(text)?.[1] ?? []);

/** Unlike `decodeURIComponent`, it decodes single bytes and never throws. */
export const decodePercents = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));

export const getBaseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Matches upper-case names such as `GITHUB_TOKEN`, not a script's `token` or `key` variable. */ export const secretName =
  /(?:^|_)(?:TOKEN|SECRET|PASS(?:WORD|WD)?|CREDENTIALS?|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)$|^PGPASSWORD$/;
