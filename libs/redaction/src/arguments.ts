import { nearAccount, nearToken, nearWeakKeyword } from './keywords.js';
import { findSecretRun } from './nearby.js';
import { findCommandEnd, type ShellView } from './shell-view.js';
import { getEnd, scanMatches, type Span } from './spans.js';
import { findValue } from './values.js';

const userFlag =
  /\s(?:-[a-zA-Z]{0,6}[uUa]|--(?:proxy-)?user)[ =]{0,4}["']?[\w.@+-]{0,128}:(?!\/\/)/;

/** A short flag introduces a password only for these programs: `-p` is more often a port. */
const passwordFlags: [program: string, flag: RegExp][] = [
  ['curl|https?|xh|etcdctl', userFlag],
  ['mysql(?:dump|admin|import|sh)?|mariadb(?:-dump)?', /\s-p(?=\S)/],
  ['sshpass', /^(?: -v)? {1,4}-p {0,4}/],
  ['(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?', /\s-p[ =]{1,4}/],
  ['redis-cli', /\s(?:-a|--pass) {1,4}/],
  ['sqlcmd', /\s-P {0,4}/],
  ['ssh-keygen', /\s-[NP] {1,4}/],
  ['sqlplus', /\s\w{1,64}\/(?=\w)/],
  ['smbclient', /\s-U ?["']?[\w.-]{1,64}%/],
  ['gh secret set', /\s(?:-b|--body)[ =]{1,4}/],
  ['secret set|put-parameter', /\s--value[ =]{1,4}/],
];

const buildProgramPattern = (names: string, flags: string): RegExp =>
  new RegExp(`\\b(?:${names})(?=[ \\t])`, flags);
const anyProgram = buildProgramPattern(passwordFlags.map(([names]) => names).join('|'), '');
const programs: [RegExp, RegExp][] = passwordFlags.map(([names, flag]) => [
  buildProgramPattern(names, 'g'),
  flag,
]);

const sqlPassword = /\bidentified(?: with \w{1,40})? by[ \t]{1,8}(?=\\?')/gi;

/** In any program, these flags introduce a password if their value looks like one, unlike `Reports2024`. */
const ambiguousFlag = /\s-[abkNpPuw] ?["']?(?![A-Z][a-z]{3,32}\d{1,8}(?![^\s"']))(?=[^\s"']{7})/g;

/** After a user name, `-p` is rarely anything but a password. */
const flagAfterUser = /\s(?:-[uUD]|--user(?:name)?)[ =]\S{1,128} -[pPw] ?["']?(?=[^\s"']{7})/g;
/** As in `vault login TOKEN`. Elsewhere, hex after `login` is more often a commit. */
const loginArgument = /(?<=^|[;&|\n] ?)[\w-]{1,32} login (?:--[\w-]{1,32} ){0,2}["']?/g;

const printed = String.raw`\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) `;
const pipedPassword = new RegExp(
  String.raw`${printed}(?=\S{1,200} {0,4}\|[^|;&\n]{0,200}?(?:sudo -\w{0,4}S|--password-stdin|--with-token|secrets? (?:set|put|create|versions add)|env add|pass insert))`,
  'g',
);
const printedSecret = new RegExp(
  String.raw`${printed}["']?(?=\S{7,200} {0,4}[|>][^|;&\n]{0,200}?(?:secret|passw|token|key|login))`,
  'g',
);

/** Finds passwords that are identified only by their position in a command. */
export function findPasswordArguments(view: ShellView, spans: Span[]): void {
  const { text } = view;
  const findPasswordAt = (index: number): number =>
    findValue(view, { index, kind: 'password', form: 'argument' }, spans);

  if (text.includes('IDENTIFIED') || text.includes('identified')) {
    scanMatches(sqlPassword, text, (match) => findPasswordAt(getEnd(match)));
  }
  if (text.includes('echo ') || text.includes('printf ')) {
    scanMatches(pipedPassword, text, (match) => findPasswordAt(getEnd(match)));
    scanMatches(printedSecret, text, (match) =>
      findSecretRun(view, getEnd(match), nearToken, spans),
    );
  }
  if (view.isShell && text.includes(' login ')) {
    scanMatches(loginArgument, text, (match) =>
      findSecretRun(view, getEnd(match), nearToken, spans),
    );
  }
  if (!/\s-|sqlplus/.test(text)) return;
  scanMatches(flagAfterUser, text, (match) =>
    findSecretRun(view, getEnd(match), nearAccount, spans),
  );
  scanMatches(ambiguousFlag, text, (match) =>
    findSecretRun(view, getEnd(match), nearWeakKeyword, spans),
  );
  if (!anyProgram.test(text)) return;
  for (const [name, flag] of programs) {
    scanMatches(name, text, (program) => {
      const start = getEnd(program);
      const end = findCommandEnd(text, start);
      const match = flag.exec(text.slice(start, end));
      if (match) findPasswordAt(start + getEnd(match));
      return end;
    });
  }
}
