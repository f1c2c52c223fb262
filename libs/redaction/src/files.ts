import { findSecretRun } from './nearby.js';
import type { ShellView } from './shell-view.js';
import { getEnd, scanMatches, type Span } from './spans.js';
import { findValue } from './values.js';

const scriptPath =
  /(?:\.(?:(?:ba|z|k|fi)?sh|ps1|bat|cmd|mk)|(?:sh|env)rc|profile|zshenv|Dockerfile|[Mm]akefile)$/;
const secretStorePath =
  /(?:^|[\\/.])env(?:\.[\w.]{1,24})?$|\.(?:dev\.vars|key)$|(?:secret|password|token|credential)s?(?:\.(?:txt|ya?ml|toml))?$/i;
const sourcePath = /\.(?:[cm]?[jt]sx?|py|go|rb|rs|exs?)$/;
const entry = /^[+-]?[ \t]{0,32}(?:(?:export )?([\w.-]{1,64})(?: ?= ?|: ))?["']?(?=\S{7})/gm;
const publicName = /(?:id|sha|hash|commit|version|name|host|bucket|region|address)$|public/i;
const pgpassEntry = /^[+-]?[^\s:#]{1,255}:(?:\d{1,5}|\*):[^\s:]{1,63}:[^\s:]{1,63}:/gm;
const echoedPgpassEntry =
  /\b(?:echo|printf) ["']?[^\s:#"']{1,255}:(?:\d{1,5}|\*):[^\s:]{1,63}:[^\s:]{1,63}:/g;

export const isScript = (path: string, content: string): boolean =>
  scriptPath.test(path.slice(-16)) || content.startsWith('#!');

/** Finds the password after each match of `prefix`: by default, in `echo ENTRY >> ~/.pgpass`. */
export function findPgpassPasswords(
  view: ShellView,
  spans: Span[],
  prefix = echoedPgpassEntry,
): void {
  scanMatches(prefix, view.text, (match) =>
    findValue(view, { index: getEnd(match), kind: 'password', form: 'argument' }, spans),
  );
}

/** Finds values that are secrets because of the file that contains them, whatever their names. */
export function findFileSecrets(view: ShellView, path: string, spans: Span[]): void {
  const { text } = view;
  const pathTail = path.slice(-48);
  if (sourcePath.test(pathTail)) return;
  if (/pgpass(?:\.conf)?$/.test(pathTail)) {
    findPgpassPasswords(view, spans, pgpassEntry);
  } else if (secretStorePath.test(pathTail) || text.includes('kind: Secret')) {
    const options = { acceptsHexadecimal: true, acceptsChosenPassword: false };
    scanMatches(entry, text, (match) =>
      publicName.test(match[1] ?? '')
        ? getEnd(match) + 1
        : Math.max(findSecretRun(view, getEnd(match), options, spans), getEnd(match) + 1),
    );
  }
}
