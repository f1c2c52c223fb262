import { parsePushTarget } from '../../effects/git.js';
import { defineProgram, type Invocation, type Program } from '../../program.js';
import { queries, reads, type Rule, runsCode, uploads } from '../../rule.js';
import { recordHooksPath } from '../scripts/git-hooks.js';
import { hasUnknown } from '../../text.js';
import {
  changesRepo,
  configuresGit,
  deletesRef,
  deletesRemoteRef,
  erasesHistory,
  forcePushes,
  isShortExpiry,
  overwritesBranch,
  pushes,
  pushesWithLease,
  rewritesHistory,
  toLossCases,
} from './rules.js';

const commandKeys =
  /^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass|gitproxy)|sequence\.editor|diff\.external|pager\..*|gpg\.program|.*\.(?:textconv|cmd|command|driver|clean|smudge|process|uploadpack|receivepack))$/;
const safeKeys =
  /^(?:(?:user|color|advice|init|log|status|column|pull|rerere|gc)\.[a-z.]+|core\.(?:quotepath|autocrlf|filemode|ignorecase|abbrev|eol|longpaths)|(?:commit|tag)\.gpgsign|diff\.(?:renames|noprefix|algorithm)|merge\.(?:ff|conflictstyle)|push\.(?:default|autosetupremote))$/;

/** Whether the destination of `refspec` is a local branch or tag. */
const isLocalRefspec = (refspec: string): boolean =>
  /^[^:]*:(?!(?:refs\/)?remotes\/)./.test(refspec);

/** Checks a git setting, given with `-c` or stored with `git config`. */
export function checkGitSetting(cmd: Invocation, key: string, value: string): void {
  const name = key.toLowerCase();
  if (/^(?:alias|credential)\./.test(name)) {
    cmd.addFinding(runsCode);
    if (value.startsWith('!')) cmd.analyzeScript(value.slice(1));
  } else if (commandKeys.test(name)) cmd.analyzeScript(value);
  else if (/^remote\..*\.(?:mirror|push)$/.test(name) && /^(?:\+|true$)/.test(value))
    cmd.addFinding(forcePushes);
  else if (
    /^gc\.(?:.*\.)?(?:prune|reflog|worktreeprune)expire/.test(name) &&
    value &&
    isShortExpiry(value)
  )
    cmd.addFinding(erasesHistory);
  else if (/^remote\..*\.fetch$/.test(name) && value.startsWith('+') && isLocalRefspec(value))
    cmd.addFinding(overwritesBranch);
  else if (!safeKeys.test(name) || name === 'init.templatedir') cmd.addFinding(configuresGit);
}

function inspectConfig(cmd: Invocation): Rule {
  const hasVerb = /^(?:get|list|set|unset)$/.test(cmd.operands[0] ?? '');
  const verb = hasVerb ? cmd.operands[0] : undefined;
  const [key = '', value] = cmd.operands.slice(hasVerb ? 1 : 0);
  const isRemoval =
    verb === 'unset' || cmd.hasOption('--unset --unset-all --remove-section -e --edit');
  const isGet = verb === 'get' || cmd.hasOption('--get --get-all --get-regexp --get-urlmatch');
  if ((isGet || value === undefined) && !isRemoval && key !== 'edit') {
    cmd.checkAccess('read', cmd.getValues('-f --file'));
    return reads;
  }
  cmd.checkAccess('write', cmd.getValues('-f --file'));
  checkGitSetting(cmd, key, value ?? '');
  if (value && key.toLowerCase() === 'core.hookspath') recordHooksPath(cmd, value);
  return cmd.hasOption('--global --system') ? configuresGit : changesRepo;
}

const transportOptions = '--upload-pack --receive-pack --exec';

function inspectTransport(cmd: Invocation): void {
  cmd.analyzeScriptOptions(transportOptions);
  if (cmd.operands.some((operand) => operand.startsWith('ext::'))) cmd.addFinding(runsCode);
}

const getLocalRefspecs = (cmd: Invocation): string[] =>
  [...cmd.operands.slice(1), ...cmd.getValues('--refmap')].filter(isLocalRefspec);

const isForcedFetch = (cmd: Invocation): boolean =>
  getLocalRefspecs(cmd).some((refspec) => refspec.startsWith('+') || cmd.hasOption('-f --force'));

const hasLocalWildcard = (cmd: Invocation): boolean =>
  getLocalRefspecs(cmd).some((refspec) => refspec.includes('*'));

function inspectClone(cmd: Invocation): void {
  inspectTransport(cmd);
  cmd.analyzeScriptOptions('-u');
  if (cmd.hasOption('-c --config --template')) cmd.addFinding(configuresGit);
  cmd.checkAccess('write', cmd.operands[1]);
}

/** Conventional names of default and shared branches, tags, and patterns. */
const sharedRef =
  /^(?:main|master|trunk|default|dev|develop|development|stable|staging|prod|production|tag)$|^(?:releases?|refs|tags)\b|^v?\d+\.|\*/i;

function isTopicBranchPush(cmd: Invocation): boolean {
  const { branches, defaultBranch, isForeign } = parsePushTarget(cmd);
  const isTopic = (name: string): boolean =>
    name !== defaultBranch && !hasUnknown(name) && !sharedRef.test(name);
  return !isForeign && !cmd.hasOption('--tags') && branches.every(isTopic);
}

/** `--force` is also a prefix of `--force-with-lease`, so the name is compared exactly. */
const hasForceOption = ({ options }: Invocation): boolean =>
  options.some(({ name }) => /^(?:-f|--f(?:o(?:r(?:ce?)?)?)?)$/.test(name));

export const remotes: Program[] = [
  {
    names: 'push send-pack',
    valueFlags: `${transportOptions} -o --push-option --repo`,
    inspect: inspectTransport,
    cases: [
      { rule: queries, when: (cmd) => cmd.isEnabled('-n --dry-run') },
      { rule: forcePushes, when: hasForceOption },
      { rule: forcePushes, flags: '--mirror' },
      { rule: forcePushes, operand: /^\+/ },
      { rule: deletesRemoteRef, flags: '-d --delete --prune' },
      { rule: deletesRemoteRef, operand: /^:./ },
      { rule: pushesWithLease, flags: '--force-with-lease', when: isTopicBranchPush },
      { rule: forcePushes, flags: '--force-with-lease' },
    ],
    fallback: pushes,
  },
  {
    names: 'fetch pull',
    valueFlags: `${transportOptions} --depth --deepen --shallow-since --shallow-exclude --refmap -o --server-option -X -s`,
    inspect: inspectTransport,
    cases: [
      { rule: queries, when: (cmd) => cmd.isEnabled('--dry-run') },
      ...toLossCases(
        { rule: overwritesBranch, when: isForcedFetch },
        { rule: deletesRef, flags: '-p --prune', when: hasLocalWildcard },
        // `--prune` also abbreviates `--prune-tags`, so the name is compared exactly.
        {
          rule: deletesRef,
          when: ({ options }) => options.some(({ name }) => /^(?:-P|--prune-.*)$/.test(name)),
        },
      ),
      { rule: rewritesHistory, flags: '-t --tags', when: (cmd) => cmd.hasOption('-f --force') },
    ],
    fallback: changesRepo,
  },
  {
    names: 'ls-remote',
    valueFlags: transportOptions,
    inspect: inspectTransport,
    fallback: queries,
  },
  {
    names: 'clone',
    valueFlags: `${transportOptions} -u -b --branch -c --config -o --origin --depth --filter --reference --template -j`,
    inspect: inspectClone,
    fallback: changesRepo,
  },
  { names: 'init', valueFlags: '-b --initial-branch', operands: 'write', fallback: changesRepo },
  defineProgram('remote', { fallback: reads }, [
    { rule: reads, words: 'get-url' },
    { rule: queries, words: 'show' },
    { rule: changesRepo, words: 'update|prune|set-head' },
    { rule: configuresGit, words: '*' },
  ]),
  {
    names: 'config',
    valueFlags: '-f --file --type --default --blob --comment',
    inspect: inspectConfig,
  },
  { names: 'send-email', cases: [{ rule: uploads, unless: '--dry-run' }] },
];
