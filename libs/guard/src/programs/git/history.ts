import { defineProgram, type Invocation, type Program } from '../../program.js';
import { reads, type Rule } from '../../rule.js';
import {
  changesRepo,
  dryRun,
  erasesHistory,
  isShortExpiry,
  losesWork,
  rewritesHistory,
  toLossCases,
} from './rules.js';

const hasShortPruneExpiry = (cmd: Invocation): boolean =>
  cmd.getValues('--prune').some(isShortExpiry);

const analyzeOperands = (cmd: Invocation): Rule => {
  cmd.analyzeCommand(cmd.operands);
  return changesRepo;
};

export const history: Program[] = [
  {
    names: 'commit commit-tree',
    valueFlags:
      '-m --message -F --file -C -c -t --template --author --date --fixup --squash --trailer',
    inputs: '-F --file -t --template',
    fallback: changesRepo,
  },
  {
    names: 'merge cherry-pick revert',
    valueFlags: '-m --message -F --file -X --strategy --strategy-option',
    inputs: '-F --file',
    fallback: changesRepo,
  },
  {
    names: 'write-tree mktree maintenance pack-refs rerere sparse-checkout',
    fallback: changesRepo,
  },
  { names: 'hash-object', operands: 'read', fallback: changesRepo },
  {
    names: 'format-patch archive',
    valueFlags: '-o --output --output-directory --exec',
    outputs: '-o --output --output-directory',
    inspect: (cmd) => cmd.analyzeScriptOptions('--exec'),
    fallback: changesRepo,
  },
  defineProgram(
    'notes',
    { valueFlags: '-m --message -F --file --ref', inputs: '-F --file', fallback: changesRepo },
    [
      { rule: reads, words: 'list|show' },
      { rule: rewritesHistory, words: 'remove|prune' },
    ],
  ),
  {
    names: 'rebase difftool',
    valueFlags: '-x --exec --extcmd --onto -X -s',
    inspect: (cmd) => cmd.analyzeScriptOptions('-x --exec --extcmd'),
    cases: [{ rule: changesRepo, flags: '--continue --abort' }],
    fallback: rewritesHistory,
  },
  {
    names: 'bisect',
    subcommands: [{ names: 'run', stopsAtOperand: true, inspect: analyzeOperands }],
    fallback: changesRepo,
  },
  {
    names: 'submodule',
    subcommands: [
      {
        names: 'foreach',
        stopsAtOperand: true,
        inspect(cmd) {
          if (cmd.operands.length !== 1) return analyzeOperands(cmd);
          cmd.analyzeScript(cmd.operands[0]!);
          return changesRepo;
        },
      },
      { names: 'status summary', fallback: reads },
      defineProgram('update deinit', { fallback: changesRepo }, [
        { rule: losesWork, flags: '-f --force' },
      ]),
    ],
    fallback: changesRepo,
  },
  defineProgram('reflog', { valueFlags: '--output', outputs: '--output', fallback: reads }, [
    ...toLossCases({ rule: erasesHistory, words: 'expire|delete|drop', unless: '-n --dry-run' }),
    { rule: rewritesHistory, words: 'write' },
  ]),
  {
    names: 'gc',
    cases: toLossCases({ rule: erasesHistory, when: hasShortPruneExpiry }),
    fallback: changesRepo,
  },
  { names: 'prune', cases: [dryRun, ...toLossCases({ rule: erasesHistory })] },
  {
    names: 'filter-branch',
    valueFlags: '--tree-filter --index-filter --env-filter --msg-filter --commit-filter --setup',
    inspect(cmd) {
      for (const { name, value } of cmd.options)
        if (value && /^--setup|-filter$/.test(name)) cmd.analyzeScript(value);
    },
    cases: toLossCases({ rule: erasesHistory }),
  },
];
