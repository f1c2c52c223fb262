import type { Invocation } from '../../shell/invocation.js';
import { getBaseName, indexByWord, UNKNOWN } from '../../text.js';

const pathsByVariable = indexByWord({
  'userprofile homepath home': '~',
  appdata: '~/AppData/Roaming',
  localappdata: '~/AppData/Local',
  'temp tmp': '/tmp',
  systemdrive: 'C:',
  'systemroot windir': 'C:/Windows',
  programfiles: 'C:/Program Files',
  'cd pwd': '.',
});

const variable = /\$\{?(?:env:)?(\w+)\}?|%(\w{1,40})%/gi;

/** Rewrites Windows paths and variables so that a POSIX parser preserves them. */
export const toPosixSyntax = (text: string): string =>
  text.replaceAll('\\', '/').replace(variable, (match, powershell?: string, cmd?: string) => {
    const name = (powershell ?? cmd)!.toLowerCase();
    if (/^(?:true|false)$/.test(name)) return name;
    if (name === 'null') return '/dev/null';
    return pathsByVariable.get(name) ?? (cmd || match.includes(':') ? UNKNOWN : match);
  });

const unquoteWord = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2');

/** Reparses the arguments, because a POSIX parser drops backslashes and misreads `$env:`. */
export function getWindowsArgs({ args, name, frame: { matchedText } }: Invocation): string[] {
  if (!/\S\\|\$\{?env:/i.test(matchedText)) return args.map(toPosixSyntax);
  const words = matchedText.match(/(?:"[^"]*"|'[^']*'|[^\s"']+)+/g) ?? [];
  const posixWords = words.map((word) => toPosixSyntax(unquoteWord(word)));
  const isProgram = (word: string): boolean =>
    getBaseName(word).toLowerCase().replace('.exe', '') === name;
  const index = posixWords.findIndex(isProgram);
  if (index === -1) return args.map(toPosixSyntax);
  return posixWords.slice(index + 1).filter((word) => !/^[\d*]?>/.test(word));
}

const switches = /^(?:-|\/[a-z?](?::[\w-]*)?$)/i;
const takesOtherValue =
  /^-(?:erroraction|ea|filter|include|exclude|depth|encoding|totalcount|tail|first|last|itemtype|value|pattern)$/i;

/** Returns the path arguments. An unexpanded variable becomes `UNKNOWN`. */
export const extractPaths = (words: string[]): string[] =>
  words
    .map((word) => word.replace(/^-(?:literal)?path:/i, ''))
    .filter((word, index) => !switches.test(word) && !takesOtherValue.test(words[index - 1] ?? ''))
    .flatMap((word) => word.split(','))
    .filter(Boolean)
    .map((path) => path.replace(/\$\w+/g, UNKNOWN));

export const hasWord = (words: string[], pattern: RegExp): boolean =>
  words.some((word) => pattern.test(word));
