import { isWithin } from '../../paths/path-context.js';
import type { Invocation, Program } from '../../program.js';
import { queries, reads, revealsSecret } from '../../rule.js';
import { extractCaptures, hasUnknown, LISTING } from '../../text.js';

const historyOptions = `-n -S -G -L -O -I --output --grep --author --committer --since --until --after
  --before --max-count --skip --date --diff-filter`;
const nameOnlyOptions = '--name-only --name-status --stat --numstat --shortstat --quiet --no-patch';
const patchOptions = '-p -u --patch -U --unified --word-diff --cc -c';

/** `HEAD:.env` and `-L1,9:.env` have the path after the colon. */
const extractPath = (operand: string): string =>
  /^:[!^(]/.test(operand) ? '.' : operand.slice(operand.lastIndexOf(':') + 1) || '.';

function setListingOutput(cmd: Invocation): void {
  const { workspace } = cmd.analysis.pathContext;
  const { path } = cmd.classifyPath('.');
  // Most git commands print paths relative to the repository root, regardless of cwd.
  if (!hasUnknown(path)) cmd.stdout = `${LISTING}${isWithin(path, workspace) ? workspace : path}/*`;
}

function inspectShow(cmd: Invocation): void {
  const isPatch =
    cmd.hasOption(patchOptions) || (cmd.name !== 'log' && !cmd.hasOption(nameOnlyOptions));
  for (const operand of cmd.operands)
    cmd.checkAccess(isPatch || operand.includes(':') ? 'read' : 'list', extractPath(operand));
  cmd.checkAccess('read', cmd.getValues('-L').map(extractPath));
  if (isPatch) cmd.checkAccess('read', '.');
  else if (cmd.hasOption('--name-only') && cmd.name.startsWith('diff')) setListingOutput(cmd);
}

function inspectGitGrep(cmd: Invocation): void {
  const paths = cmd.operands.slice(cmd.hasOption('-e -f') ? 0 : 1).map(extractPath);
  cmd.checkAccess('read', ['.', ...paths]);
  for (const pager of extractCaptures(cmd.args, /^(?:-[a-zA-Z]*?O|--op[a-z-]*=)(.+)/s))
    cmd.analyzeScript(`${pager} "$@"`);
}

export const readers: Program[] = [
  {
    names: `log show diff whatchanged shortlog diff-tree diff-index diff-files
      range-diff cat-file rev-list`,
    valueFlags: historyOptions,
    outputs: '--output',
    inspect: inspectShow,
    fallback: reads,
  },
  {
    names: 'blame annotate',
    valueFlags: '-L -S --contents --date --since --ignore-rev --ignore-revs-file',
    inputs: '-S --contents --ignore-revs-file',
    inspect: inspectShow,
    fallback: reads,
  },
  {
    names: 'grep',
    valueFlags: '-e -f -A -B -C -m --max-depth --max-count',
    inputs: '-f',
    inspect: inspectGitGrep,
    cases: [{ rule: queries, flags: '-O --open-files-in-pager' }],
    fallback: reads,
  },
  {
    names: 'ls-files',
    valueFlags: '-x -X --exclude --exclude-from',
    inspect(cmd) {
      if (!cmd.hasOption('-s --stage -t -v -u --unmerged --eol --format --debug'))
        setListingOutput(cmd);
    },
    fallback: reads,
  },
  {
    names: 'rev-parse',
    inspect(cmd) {
      const { workspace } = cmd.analysis.pathContext;
      if (cmd.args.join() === '--show-toplevel' && isWithin(cmd.classifyPath('.').path, workspace))
        cmd.stdout = workspace;
    },
    fallback: reads,
  },
  {
    names: `status describe ls-tree merge-base name-rev show-ref show-branch for-each-ref cherry
      count-objects check-ignore check-attr check-ref-format check-mailmap verify-commit verify-tag
      verify-pack var version patch-id stripspace`,
    fallback: reads,
  },
  { names: 'help fsck merge-tree', fallback: queries },
  {
    names: 'credential credential-store credential-cache credential-osxkeychain credential-manager',
    cases: [{ rule: revealsSecret, words: 'fill|get' }],
  },
];
