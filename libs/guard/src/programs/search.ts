import type { Invocation, Program } from '../program.js';
import { queries, reads, runsCode } from '../rule.js';
import { hasUnknown, LISTING, propagateTaint } from '../text.js';
import { finders } from './find.js';
import { toLineSubset } from './readers.js';
import type { Traversal } from './search-traversal.js';
import { inspectSearch } from './secret-search.js';

function getTraversal(cmd: Invocation): Traversal | undefined {
  const isGrep = cmd.name.endsWith('grep');
  const hidesLines = cmd.hasOption(
    '-l -q -c --files-with-matches --files-without-match --quiet --count',
  );
  if (hidesLines || (isGrep && cmd.hasOption('-L'))) return undefined;
  // A file type, such as `-t ts`, selects source files.
  if (
    !isGrep &&
    cmd.hasOption('-t --type') &&
    !cmd.hasValue('-t --type', /^(?:all|json|ya?ml|toml|txt|sh|config)$/)
  )
    return undefined;
  const unrestrictedCount = cmd.options.filter(
    ({ name }) => name === '-u' || name === '--unrestricted',
  ).length;
  const showsHidden =
    cmd.hasOption('--hidden -.') || unrestrictedCount > (cmd.name === 'rg' ? 1 : 0);
  const usesIgnoreFiles = !isGrep && cmd.name !== 'ack';
  return {
    skipsHidden: usesIgnoreFiles && !showsHidden,
    skipsIgnored:
      usesIgnoreFiles && unrestrictedCount === 0 && !cmd.hasOption('--no-ignore --no-ignore-vcs'),
    ignoresCase: cmd.hasOption('-i -S --ignore-case --smart-case') || cmd.name === 'ag',
    printsAnyLine: cmd.hasOption('-v -f --invert-match --file --passthru'),
    printsContext: cmd.hasOption('-A -B -C --context --after-context --before-context'),
    excludedNames: cmd.getValues('--exclude --exclude-dir --ignore --ignore-dir'),
  };
}

function inspectGrep(cmd: Invocation): void {
  const listsFiles = !cmd.name.endsWith('grep') && cmd.hasOption('--files');
  const isPatternGiven = listsFiles || cmd.hasOption('-e -f --regexp --file --match');
  const patterns = isPatternGiven ? cmd.getValues('-e --regexp') : cmd.operands.slice(0, 1);
  const pathOperands = cmd.operands.slice(isPatternGiven ? 0 : 1);
  const isRecursive = cmd.name.endsWith('grep')
    ? cmd.hasOption('-r -R --recursive --dereference-recursive') ||
      cmd.hasValue('-d --directories', /^rec/)
    : cmd.stdin === undefined;
  const roots = pathOperands.length === 0 && isRecursive ? ['.'] : pathOperands;
  const names = cmd.getValues('--include -g --glob --iglob');
  const traversal = isRecursive ? getTraversal(cmd) : undefined;
  inspectSearch(cmd, { patterns, roots, names, showsContent: !listsFiles, traversal });
  const printsPaths = listsFiles || cmd.hasOption('-l -L --files-with-matches');
  if (roots.length === 0) {
    const keepsLines = cmd.options.every(({ name }) => /^-[viEFwxez]$/.test(name));
    cmd.stdout = keepsLines && cmd.stdin ? toLineSubset(cmd.stdin) : propagateTaint(cmd.stdin);
  } else if (printsPaths && !roots.some(hasUnknown)) {
    cmd.stdout = LISTING + roots.map((root) => (isRecursive ? `${root}/some*` : root)).join('\n');
  }
}

const commonOptions =
  '-e -f -m -A -B -C --regexp --file --max-count --context --after-context --before-context';

export const search: Program[] = [
  ...finders,
  {
    names: 'grep egrep fgrep zgrep ggrep',
    valueFlags: `${commonOptions} -d -D --include --exclude --exclude-dir --label --directories --devices`,
    abbreviates: true,
    inputs: '-f --file',
    fallback: reads,
    inspect: inspectGrep,
  },
  {
    names: 'rg',
    valueFlags: `${commonOptions} -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth --sort --pre`,
    inputs: '-f --file',
    cases: [{ flags: '--pre --hostname-bin', rule: runsCode }],
    fallback: reads,
    inspect: inspectGrep,
  },
  {
    names: 'ag ack',
    valueFlags: '-g -m --max-count --ignore --ignore-dir',
    cases: [{ flags: '--pager', rule: runsCode }],
    fallback: reads,
    inspect: inspectGrep,
  },
  {
    names: 'locate mlocate plocate mdfind',
    fallback: queries,
    inspect: (cmd) =>
      inspectSearch(cmd, { patterns: [], roots: [], names: cmd.operands, showsContent: false }),
  },
];
