import { indexByName, type Invocation, type Program } from '../program.js';
import { reads, type Rule, runsCode } from '../rule.js';
import { splitWords } from '../text.js';
import { changes } from './git/changes.js';
import { history } from './git/history.js';
import { extensions, otherVersionControl } from './git/other-tools.js';
import { readers } from './git/readers.js';
import { checkGitSetting, remotes } from './git/remotes.js';
import { checkCwd } from './project.js';
import { inspectGitHooks } from './scripts/git-hooks.js';

const subcommands = [...readers, ...changes, ...history, ...remotes, ...extensions].map(
  (subcommand): Program => ({ abbreviates: true, ...subcommand }),
);

function applyGlobalOptions(cmd: Invocation): Rule | void {
  const [word, ...rest] = cmd.operands;
  cmd.enterDirectories('-C');
  if (word === undefined) return reads;
  if (indexByName(readers).has(word)) cmd.checkAccess('list', '.');
  else checkCwd(cmd);
  cmd.checkAccess('read', cmd.getValues('--git-dir --work-tree'));
  if (cmd.hasOption('--exec-path --config-env')) cmd.addFinding(runsCode);
  inspectGitHooks(cmd, word, rest);
  let alias: string | undefined;
  for (const setting of cmd.getValues('-c')) {
    const [key = '', ...parts] = setting.split('=');
    const value = parts.join('=');
    checkGitSetting(cmd, key, value);
    if (key.toLowerCase() === `alias.${word.toLowerCase()}`) alias = value;
  }
  if (alias?.startsWith('!')) cmd.analyzeScript(`${alias.slice(1)} "$@"`, rest);
  else if (alias) cmd.analyzeCommand(['git', ...splitWords(alias), ...rest]);
}

export const git: Program[] = [
  {
    names: 'git',
    valueFlags: '-C -c --git-dir --work-tree --namespace --config-env --attr-source --super-prefix',
    booleanFlags: `-p -P --paginate --bare --exec-path --literal-pathspecs --glob-pathspecs
      --noglob-pathspecs --icase-pathspecs`,
    hasHelp: true,
    inspect: applyGlobalOptions,
    subcommands,
  },
  ...otherVersionControl,
];
