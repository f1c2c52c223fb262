// Whether a simple command is one that a restriction names.
import { matchesWildcard } from './paths.js';

/** Their arguments are text, so they match only a target that names the program. */
const textPrograms = /^(?:echo|printf|grep|egrep|rg|ag|man|ls|cd|cat|find|mkdir)$/;
const interpreterVersion = /(?<=^(?:python|pip))[\d.]+$/;

/** Short forms, by `program long-flag`. */
const shortFlags: Record<string, string> = {
  'git --force': '-f',
  'rm --force': '-f',
  'rm --recursive': '-r',
  'npm --global': '-g',
};

/** The command's words, with `-rf` split into `-r -f` and `--flag=value` into its parts. */
const expandWords = (words: string[]): string[] =>
  words.flatMap((word) => {
    if (/^-[a-z]{2,4}$/i.test(word)) return [...word.slice(1)].map((letter) => `-${letter}`);
    return word.startsWith('--') ? word.split('=') : word;
  });

function normalizeCommand([name = '', ...args]: string[]): string[] {
  const program = name.replace(interpreterVersion, '');
  const words = expandWords(args).map((word) => shortFlags[`${program} ${word}`] ?? word);
  if (program === 'git' && words.includes('push')) {
    if (words.some((word) => /^(?:\+|--force-with-lease$)/.test(word))) words.push('-f');
  } else if (program === 'git' && words.includes('commit') && words.includes('-n')) {
    words.push('--no-verify');
  } else if (program === 'rm' && words.includes('-R')) words.push('-r');
  return [program, ...words];
}

/** `target` is a program with some of its arguments, in any order, or flags of any program. */
export function matchesCommand(command: string[], target: string): boolean {
  const [program = '', ...args] = normalizeCommand(command);
  const targetWords = target.trim().split(/\s+/);
  const isFlag = targetWords[0]!.startsWith('-');
  if ((isFlag || targetWords[0] === '*') && textPrograms.test(program)) return false;
  if (isFlag) targetWords.unshift(program);
  const [expectedPath = '', ...expectedArgs] = normalizeCommand(targetWords);
  const expectedProgram = expectedPath.split('/').at(-1)!;
  // A script can also be the first argument of its interpreter.
  const script = /^(?:(?:ba|z)?sh|node|python|ruby)$/.test(program) && args[0]?.split('/').at(-1);
  return (
    (matchesWildcard(program, expectedProgram) || script === expectedProgram) &&
    expectedArgs.every((expected) => args.some((arg) => matchesWildcard(arg, expected)))
  );
}
