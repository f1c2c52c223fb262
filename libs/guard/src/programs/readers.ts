import { posix } from 'node:path';
import { containsHookDisable } from '../paths/hook-settings.js';
import { defineProgram, type Inspector, type Invocation, type Program } from '../program.js';
import { reads, revealsSecret, type Rule, runsCode } from '../rule.js';
import { DOWNLOAD, hasUnknown, LISTING, propagateTaint, SECRET, UNKNOWN } from '../text.js';
import { checkOutput, showsEnvironment } from './builtins.js';
import { exclusionOption } from './unlisted-options.js';

/** A count, digest or match test does not reveal a secret. */
const isContentPrinted = (cmd: Invocation): boolean =>
  !cmd.frame.isCaptured &&
  !/^(?:wc|cmp|md5)$|sum$/.test(cmd.name) &&
  !(/grep$|^rg$/.test(cmd.name) && cmd.hasOption('-q -c --quiet --count'));

/** Checks reads of `paths`, or of stdin if there are none, and returns the known content. */
export function readContents(cmd: Invocation, paths: readonly string[]): string {
  cmd.checkAccess('read', paths);
  const contents = (paths.length > 0 ? paths : ['-']).map(
    (path) => (path === '-' ? cmd.stdin : cmd.findContent(path)) ?? UNKNOWN,
  );
  cmd.analysis.consumeBudget(contents.reduce((sum, { length }) => sum + length, 0));
  const text = contents.join('');
  if (text.includes(SECRET) && isContentPrinted(cmd)) cmd.addFinding(revealsSecret);
  return text;
}

/** Models a line filter: a listing stays a listing; other lines are kept, as they may be run. */
export const toLineSubset = (text: string): string =>
  text.startsWith(LISTING) || text === UNKNOWN ? text : `${text}\n${UNKNOWN}`;

/** Computes a reader's stdout from the known content of its input. */
type Transform = (text: string, cmd: Invocation) => string;

/** Implementations differ in which options take a value, so a value may be an input file. */
function checkOptionValues(cmd: Invocation): void {
  for (const { name, value } of cmd.options) {
    const isExclusion = exclusionOption.test(name) || (name === '-x' && cmd.name.endsWith('diff'));
    if (value && !isExclusion) cmd.analysis.runSpeculatively(() => cmd.checkAccess('read', value));
  }
}

function defineReader(
  names: string,
  valueFlags: string,
  output: Transform = propagateTaint,
): Program {
  const inspect: Inspector = (cmd) => {
    cmd.stdout = output(readContents(cmd, cmd.operands), cmd);
    checkOptionValues(cmd);
  };
  return { names, valueFlags, fallback: reads, inspect };
}

/** Defines a reader whose second operand is an output file. */
const defineConverter = (names: string, valueFlags: string, output: Transform): Program => ({
  ...defineReader(names, valueFlags),
  inspect(cmd) {
    cmd.stdout = output(readContents(cmd, cmd.operands.slice(0, 1)), cmd);
    cmd.checkAccess('write', cmd.operands.slice(1));
  },
});

const computeDecodedOutput = (text: string, cmd: Invocation): string =>
  cmd.hasOption('-d -D --decode -r -revert') ? DOWNLOAD : propagateTaint(text);

const defineLister = (names: string, valueFlags = ''): Program => ({
  names,
  valueFlags,
  fallback: reads,
  inspect(cmd) {
    cmd.checkAccess('list', cmd.operands.length > 0 ? cmd.operands : '.');
    cmd.stdout = UNKNOWN;
  },
});

function inspectLs(cmd: Invocation): void {
  const { operands } = cmd;
  cmd.checkAccess('list', operands.length > 0 ? operands : '.');
  const hasOnlyGlobs = operands.length > 0 && operands.every((path) => path.includes('*'));
  const isPlain =
    cmd.options.every(({ name }) => /^-[1dtr]$/.test(name)) && !operands.some(hasUnknown);
  cmd.stdout = isPlain && hasOnlyGlobs ? LISTING + operands.join('\n') : UNKNOWN;
}

/** The `package.json` members that a jq `filter` assigns, as in `.scripts.test = "jest"`. */
const formatScriptMembers = (filter: string): string =>
  [...filter.matchAll(/\.scripts(?:\.|\[)"?([\w:-]{1,100})"?\]? ?\+?= ?("(?:[^"\\]|\\.)*)/g)]
    .map(([, name, value]) => `\n"${name}": ${value}"`)
    .join('');

function inspectJq(cmd: Invocation): Rule {
  // `--arg NAME VALUE` takes two arguments; `--rawfile NAME FILE` reads the second.
  const words: string[] = [];
  for (let index = 0; index < cmd.args.length; index += 1) {
    const arg = cmd.args[index]!;
    if (/^--(?:slurp|raw)file$/.test(arg)) cmd.checkAccess('read', cmd.args[index + 2]);
    if (/^--(?:arg|argjson|slurpfile|rawfile)$/.test(arg)) index += 2;
    else if (/^(?:--indent|-o|-p|-I)$/.test(arg)) index += 1;
    else if (!arg.startsWith('-') && !/^(?:e|eval|ea|eval-all)$/.test(arg)) words.push(arg);
  }
  const [filter = '', ...paths] = cmd.hasOption('-f --from-file') ? ['', ...words] : words;
  // yq's filter is optional.
  if (cmd.name === 'yq' && paths.length === 0 && /.\.(?:ya?ml|json|toml|env)$/.test(filter))
    cmd.analysis.runSpeculatively(() => cmd.checkAccess('read', filter));
  cmd.stdout =
    propagateTaint(readContents(cmd, paths)) +
    (containsHookDisable(filter) ? filter : '') +
    formatScriptMembers(filter);
  if (cmd.hasOption('-i --inplace --in-place')) cmd.checkAccess('write', paths, { added: filter });
  if (hasUnknown(filter) || /\bload\w*\(/.test(filter)) return runsCode;
  return /\$ENV|(?<![.\w"])(?:str)?env\b/.test(filter) ? showsEnvironment : reads;
}

function inspectMan(cmd: Invocation): void {
  const isFile = (operand: string): boolean =>
    operand.includes('/') || cmd.hasOption('-l --local-file');
  cmd.checkAccess('read', cmd.operands.filter(isFile));
}

function computePathComponent({ name, args }: Invocation): string {
  const [path = UNKNOWN] = args;
  if (args.length > 1 || hasUnknown(path) || path.includes('*')) return propagateTaint(path);
  return name === 'basename' ? posix.basename(path) : posix.dirname(path);
}

export const readers: Program[] = [
  defineReader('cat', '', (text) => text),
  defineReader('head tail', '-n -c --lines --bytes', toLineSubset),
  defineReader('tac', '-s --separator', toLineSubset),
  defineReader('wc sum md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum comm diff3', ''),
  defineReader('shasum cksum b2sum', '-a -l'),
  defineReader('nl', '-b -d -f -h -i -l -n -s -v -w'),
  defineReader('column', '-c -o -s -N'),
  defineReader('fold fmt', '-w'),
  defineReader('expand unexpand', '-t'),
  defineReader('paste', '-d --delimiters'),
  defineReader('pr', '-D -h -l -N -o -w -W'),
  defineReader('od', '-A -j -N -S -t'),
  defineReader('hexdump', '-e -f -n -s'),
  defineReader('strings', '-e -n -s -t -T -U'),
  defineReader('cmp', '-i -n'),
  defineReader('diff colordiff', '-C -D -F -I -S -U -W -x --exclude --label'),
  defineReader('join', '-1 -2 -a -e -j -o -t -v'),
  {
    ...defineReader('nm objdump readelf ldd otool', ''),
    cases: [{ flags: '--plugin', rule: runsCode }],
  },
  defineReader('cut', '-d -f -c -b'),
  defineReader('zcat bzcat xzcat zstdcat gzcat', ''),
  { ...defineReader('less', '-o -O -p'), outputs: '-o -O --log-file' },
  defineReader('more', '-n'),
  {
    ...defineReader('bat batcat', '-l -r -H --language --line-range --style'),
    cases: [{ flags: '--pager', rule: runsCode }],
  },
  {
    ...defineReader('sort shuf', '-k -t -o -S -T --output', toLineSubset),
    abbreviates: true,
    outputs: '-o --output',
    inputs: '--files0-from',
    cases: [{ flags: '--compress-program', rule: runsCode }],
  },
  { ...defineReader('iconv', '-f -t -o --output'), outputs: '-o --output' },
  {
    ...defineReader('base64 base32 basenc', '-w -i -o -b --output', computeDecodedOutput),
    inputs: '-i',
    outputs: '-o --output',
  },
  defineReader('rev', '', () => DOWNLOAD),
  defineConverter('uniq', '-f -s -w', (text, cmd) =>
    cmd.hasOption('-c') ? propagateTaint(text) : toLineSubset(text),
  ),
  {
    ...defineConverter(
      'xxd',
      '-c -cols -g -groupsize -l -len -n -name -o -s -seek',
      computeDecodedOutput,
    ),
    hasWordOptions: true,
  },
  { ...defineLister('ls', '-I --ignore'), inspect: inspectLs },
  defineLister('dir exa eza lsd realpath readlink'),
  defineLister('stat', '-c --format --printf'),
  // It prints each line of a `-f` or `-m` file that is not a valid entry.
  {
    ...defineLister('file', '-e -f -F -m -P --files-from --magic-file'),
    inputs: '-f -m --files-from --magic-file',
  },
  defineLister('du dust cloc tokei', '-d -B --max-depth --exclude'),
  { ...defineLister('tree', '-L -I -P -o'), outputs: '-o' },
  { names: 'jq yq gojq jaq', takesText: true, inspect: inspectJq },
  {
    names: 'tr seq expr bc yes which whereis type tput clear cal numfmt uuidgen',
    takesText: true,
    fallback: reads,
  },
  defineProgram(
    'man help whatis apropos tldr',
    { valueFlags: '-P', fallback: reads, inspect: inspectMan },
    [{ flags: '-P --pager -H --html', rule: runsCode }],
  ),
  {
    names: 'basename dirname',
    takesText: true,
    inspect: (cmd) => checkOutput(cmd, computePathComponent(cmd)),
  },
];
