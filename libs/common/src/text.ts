let invisiblePattern: RegExp | undefined;

/**
 * Control, format and whitespace characters other than U+0020. Compiled lazily: a literal would
 * build its Unicode tables at every start of the hook.
 */
export const getInvisiblePattern = (): RegExp =>
  (invisiblePattern ??= new RegExp(
    String.raw`(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`,
    'gu',
  ));

/** Escapes untrusted `text`, so that it cannot move the cursor or reorder a line. */
export const escapeInvisible = (text: string): string =>
  text.replace(getInvisiblePattern(), (character) =>
    character === '\n' ? '\\n' : `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );

export const quoteShellWord = (text: string): string =>
  /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const truncateText = (text: string, lengthMax: number): string =>
  text.length > lengthMax ? `${text.slice(0, lengthMax - 1).toWellFormed()}…` : text;

export const formatIsoTime = (ms: number): string => new Date(ms).toISOString();
