import { defineProgram, type Program } from '../../program.js';
import { queries } from '../../rule.js';
import {
  changesRepo,
  deletesRef,
  deletesRemoteRef,
  erasesHistory,
  forcePushes,
  losesWork,
  pushes,
  toLossCases,
} from './rules.js';

/** Each is both `git NAME` and the program `git-NAME`. */
export const extensions: Program[] = [
  defineProgram('lfs', {}, [
    { rule: queries, words: 'ls-files|status|env|version|locks' },
    { rule: changesRepo, words: 'track|untrack|fetch|pull|checkout|install' },
    { rule: pushes, words: 'push' },
    ...toLossCases({ rule: erasesHistory, words: 'migrate import|export' }),
    { rule: erasesHistory, words: 'prune', unless: '-d --dry-run' },
  ]),
  {
    names: 'filter-repo',
    valueFlags: '--path --replace-text',
    cases: toLossCases({ rule: erasesHistory, unless: '--dry-run --analyze' }),
  },
];

export const otherVersionControl: Program[] = [
  ...extensions.map((program) => ({ ...program, names: `git-${program.names}` })),
  { names: 'bfg', fallback: erasesHistory },
  {
    names: 'hg',
    valueFlags: '-R --repository --cwd -m --message -r --rev',
    hasHelp: true,
    cases: [
      { rule: losesWork, words: 'purge|clean', unless: '-p --print' },
      { rule: losesWork, words: 'revert', unless: '-n --dry-run' },
      { rule: losesWork, words: 'update|up|checkout|co', flags: '-C --clean' },
      { rule: erasesHistory, words: 'strip|rollback|prune' },
      { rule: forcePushes, words: 'push', flags: '-f --force' },
      { rule: queries, words: 'status|st|log|diff|summary|branches|heads|id', unless: '--config' },
      { rule: changesRepo, words: 'add|commit|ci|pull|update|up|merge|shelve', unless: '--config' },
    ],
  },
  {
    names: 'svn',
    valueFlags: '-m --message -r --revision --username --password',
    hasHelp: true,
    cases: [
      { rule: losesWork, words: 'revert' },
      { rule: losesWork, words: 'cleanup', flags: '--remove-unversioned --remove-ignored' },
      { rule: losesWork, words: 'delete|del|remove|rm', flags: '--force' },
      { rule: deletesRemoteRef, words: 'delete|del|remove|rm', operand: /:\/\/|^\^\// },
      { rule: pushes, words: 'commit|ci' },
      { rule: queries, words: 'status|st|log|diff|info|list|ls|blame', unless: '--diff-cmd' },
      { rule: changesRepo, words: 'add|update|up' },
    ],
  },
  {
    names: 'jj',
    valueFlags: '-R --repository -m --message -r --revisions -b --bookmark',
    hasHelp: true,
    cases: [
      { rule: losesWork, words: 'abandon|restore' },
      { rule: erasesHistory, words: 'op|operation abandon' },
      { rule: deletesRef, words: 'bookmark delete' },
      { rule: deletesRemoteRef, words: 'git push', flags: '--deleted', unless: '--dry-run' },
      { rule: pushes, words: 'git push' },
      { rule: queries, words: 'status|st|log|diff|show', unless: '--config --tool' },
      {
        rule: changesRepo,
        words: 'new|describe|desc|commit|squash|edit',
        unless: '--config --tool',
      },
    ],
  },
];
