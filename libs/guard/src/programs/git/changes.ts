import { isHighRiskClass } from '#kernel';
import { inspectUnifiedDiffs } from '../../languages/unified-diff.js';
import { classifyAccess } from '../../paths/access.js';
import { defineProgram, type Invocation, type Program } from '../../program.js';
import { define, reads } from '../../rule.js';
import { recordMove } from '../../paths/aliases.js';
import {
  changesRepo,
  deletesRef,
  dryRun,
  losesWork,
  overwritesBranch,
  rewritesHistory,
  toLossCases,
} from './rules.js';
import { getBaseName, UNKNOWN } from '../../text.js';

const listOptions = '-l --list --contains --no-contains --merged --no-merged --points-at';
const listValueOptions = '--sort --format --points-at';

/** Operands that look like paths: invalid or very unusual as branch names. */
const pathLike =
  /^[./:~]|[*?]|\/$|\.(?!x$)[a-z][a-z\d]{0,6}$|^(?:src|lib)(?:\/|$)|(?:^|\/)(?:[A-Z][a-z]+file|LICENSE|README)$/;

function isPathCheckout(cmd: Invocation): boolean {
  const { operands, separatorIndex } = cmd;
  if (separatorIndex !== undefined) return operands.length > separatorIndex;
  if (cmd.hasOption('-b -B --orphan -t --track --detach')) return false;
  const [operand] = operands;
  if (operand === undefined) return false;
  if (operands.length > 1 || pathLike.test(operand)) return true;
  // A name such as `docs` may be a branch or a path with uncommitted changes.
  const { path, isRemote } = cmd.classifyPath(operand);
  return !isRemote && cmd.analysis.findAnswer('isCommitted', path) === false;
}

const removesTree = define.unknown('git.remove-tree', 'It removes many committed files.');

const isBulkRemoval = (cmd: Invocation): boolean =>
  cmd.hasOption('-r') || cmd.operands.some((path) => /\*|^\.$/.test(path));
/** Git can restore the file, but removing a client's settings or a policy has immediate effect. */
function checkProtectedPaths(cmd: Invocation): void {
  if (cmd.hasOption('--cached -n --dry-run')) return;
  for (const path of cmd.operands) {
    const target = cmd.classifyPath(path);
    const rule = classifyAccess(cmd.analysis, target, 'move');
    const action = cmd.name === 'rm' ? 'delete' : 'move';
    if (isHighRiskClass(rule.class))
      cmd.addFinding(cmd.addEffects([{ action, resource: target.path }], rule));
  }
}

const isListing = (cmd: Invocation): boolean =>
  cmd.operands.length === 0 || cmd.hasOption(listOptions);

const branches: Program[] = [
  defineProgram('branch', { valueFlags: `${listValueOptions} -u`, fallback: changesRepo }, [
    ...toLossCases(
      { rule: deletesRef, flags: '-D' },
      { rule: deletesRef, flags: '-d --delete', when: (cmd) => cmd.hasOption('-f --force') },
      { rule: overwritesBranch, flags: '-f --force' },
      { rule: overwritesBranch, flags: '-M -C', words: '* *' },
    ),
    // `git branch -M main` is the usual way to name the first branch of a new repository.
    { rule: rewritesHistory, flags: '-M -C' },
    { rule: changesRepo, flags: '-d --delete -m --move -c --copy --edit-description' },
    { rule: changesRepo, flags: '-u --set-upstream-to --unset-upstream' },
    { rule: reads, when: isListing },
  ]),
  {
    names: 'tag',
    valueFlags: `${listValueOptions} -m --message -F --file -u`,
    inputs: '-F --file',
    cases: [
      ...toLossCases({ rule: deletesRef, flags: '-d --delete' }),
      { rule: rewritesHistory, flags: '-f --force' },
      { rule: reads, when: isListing },
    ],
    fallback: changesRepo,
  },
  defineProgram('checkout', { valueFlags: '-b -B --orphan', fallback: changesRepo }, [
    // Resolves a merge conflict, which `checkout -m` can recreate.
    {
      rule: rewritesHistory,
      flags: '--ours --theirs',
      when: (cmd) => !cmd.hasOption('-f --force') && !cmd.operands.includes('.'),
    },
    ...toLossCases(
      { rule: losesWork, flags: '-f --force -p --patch --ours --theirs --pathspec-from-file' },
      { rule: losesWork, when: isPathCheckout },
      { rule: overwritesBranch, flags: '-B', words: '*' },
    ),
    { rule: rewritesHistory, flags: '-B' },
  ]),
  {
    names: 'switch',
    valueFlags: '-c -C --create --force-create --orphan',
    cases: [
      ...toLossCases(
        { rule: losesWork, flags: '-f --force --discard-changes' },
        { rule: overwritesBranch, flags: '-C --force-create', words: '*' },
      ),
      { rule: rewritesHistory, flags: '-C --force-create' },
    ],
    fallback: changesRepo,
  },
  {
    names: 'update-ref',
    valueFlags: '-m',
    cases: toLossCases({ rule: deletesRef, flags: '-d --delete --stdin' }),
    fallback: rewritesHistory,
  },
  defineProgram('symbolic-ref', { fallback: reads }, [
    { rule: rewritesHistory, flags: '-d --delete' },
    { rule: rewritesHistory, words: '* *' },
  ]),
];

const workingTree: Program[] = [
  {
    names: 'add stage',
    inspect(cmd) {
      // Staging a secret counts as a read, since a push would publish it.
      if (cmd.hasOption('-f --force')) cmd.checkAccess('read', cmd.operands);
    },
    fallback: changesRepo,
  },
  {
    names: 'mv',
    inspect(cmd) {
      const paths = cmd.operands.map((operand) => cmd.classifyPath(operand).path);
      const target = paths.at(-1)!;
      for (const source of paths.slice(0, -1)) {
        recordMove(cmd.analysis, source, target);
        const added = cmd.findContent(source) ?? UNKNOWN;
        // `target` may be a directory.
        for (const path of [target, `${target}/${getBaseName(source)}`])
          cmd.analysis.files.addWrite({ path, added, source, isWhole: true });
      }
      checkProtectedPaths(cmd);
    },
    cases: toLossCases({ rule: losesWork, flags: '-f --force' }),
    fallback: changesRepo,
  },
  defineProgram('restore', { valueFlags: '-s --source' }, [
    {
      rule: changesRepo,
      when: (cmd) => cmd.isEnabled('-S --staged') && !cmd.hasOption('-W --worktree'),
    },
    ...toLossCases({ rule: losesWork }),
  ]),
  {
    names: 'reset',
    cases: toLossCases({ rule: losesWork, flags: '--hard --merge' }),
    fallback: changesRepo,
  },
  defineProgram('clean', { valueFlags: '-e --exclude' }, [
    dryRun,
    ...toLossCases({ rule: losesWork }),
  ]),
  defineProgram('rm', { inspect: checkProtectedPaths, fallback: changesRepo }, [
    dryRun,
    ...toLossCases({ rule: losesWork, flags: '-f --force', unless: '--cached' }),
    { rule: removesTree, unless: '--cached', when: isBulkRemoval },
  ]),
  { names: 'checkout-index', cases: toLossCases({ rule: losesWork, flags: '-f --force' }) },
  { names: 'read-tree', cases: toLossCases({ rule: losesWork, flags: '--reset' }) },
  {
    names: 'stash',
    valueFlags: '-m --message --output',
    outputs: '--output',
    cases: [
      { rule: reads, words: 'list|show' },
      ...toLossCases({ rule: deletesRef, words: 'drop|clear' }),
    ],
    fallback: changesRepo,
  },
  {
    names: 'worktree',
    valueFlags: '-b -B --reason',
    inspect(cmd) {
      if (cmd.operands[0] === 'add') cmd.checkAccess('write', cmd.operands[1]);
    },
    cases: [
      { rule: reads, words: 'list' },
      ...toLossCases({ rule: overwritesBranch, words: 'add * *', flags: '-B' }),
      {
        rule: losesWork,
        words: 'remove *',
        flags: '-f --force',
        when: (cmd) => cmd.classifyPath(cmd.operands[1]!).zone !== 'temporary',
      },
    ],
    fallback: changesRepo,
  },
  {
    names: 'apply am',
    valueFlags: '--directory --exclude --include -p',
    inspect: (cmd) => inspectUnifiedDiffs(cmd, cmd.operands),
    operands: 'read',
    cases: [{ rule: rewritesHistory, flags: '--unsafe-paths -R --reverse' }],
    fallback: changesRepo,
  },
];

export const changes: Program[] = [...branches, ...workingTree];
