import { defineProgram, indexByName, type Invocation, type Program } from '../../program.js';
import {
  builds,
  disablesStanding,
  queries,
  reads,
  revealsSecret,
  type Rule,
  unrecognised,
} from '../../rule.js';
import { ParsedArguments } from '../../shell/options.js';
import {
  checkCwd,
  classifyTask,
  hasInheritedOption,
  installsGlobally,
  publishes,
} from '../project.js';
import { findPackageManifests } from '../scripts/manifests.js';
import {
  classifyPackageTask,
  directoryOptions,
  getScriptArguments,
  inspectLifecycle,
  inspectPackageTask,
  inspectPkg,
  packageTaskRunners,
} from '../scripts/package-tasks.js';
import { changesStanding } from '../standing.js';
import {
  definePublisher,
  defineRunner,
  inspectInstall,
  installs,
  withdrawsRelease,
} from './shared.js';

const valueFlags = `${directoryOptions} --workspace --filter -F --registry --loglevel --userconfig --cache
  --tag --otp --access --reporter --scope`;
const booleanFlags = `-d -f -g -q -r -s -v -y --bun --dry-run --force --frozen-lockfile --global --if-present
  --ignore-scripts --include-workspace-root --json --legacy-peer-deps --no --offline --parallel
  --prefer-offline --quiet --recursive --silent --stream --verbose --watch --hot --workspace-root
  --workspaces --yes`;
const publisherFlags = `${valueFlags} -w --publish-branch --token`;
const execOptions = {
  valueFlags,
  booleanFlags,
  packages: '-p --package',
  shell: '-c --call --shell-mode',
};

/** Except for npm, managers fall back to a file or installed program if no script matches. */
function inspectScript(cmd: Invocation): Rule {
  const [name] = cmd.operands;
  const manager = (cmd.parent ?? cmd).name;
  if (name === undefined) return queries;
  checkCwd(cmd, cmd.parent && cmd.getValues(directoryOptions));
  // npm also reads the options that follow the script's name.
  if (manager === 'npm')
    cmd.enterProcess(new ParsedArguments(cmd.operands, { valueFlags }).getValue('--prefix'));
  if (cmd.hasOption('--script-shell')) cmd.addFinding(unrecognised);
  const isFile = manager === 'bun' && /\.[cm]?[jt]sx?$|^-$/.test(name);
  const task = inspectPackageTask(cmd, name, getScriptArguments(cmd, cmd.operands.slice(1)));
  if (task.isResolved) return builds;
  const rule = classifyTask(name);
  if (task.isDefined && !isFile) return rule;
  if (isFile) cmd.analyzeCommand(['node', ...cmd.operands]);
  else if (manager === 'npm' || (rule !== unrecognised && !name.includes('/'))) return rule;
  else cmd.analyzeCommand(cmd.operands);
  return builds;
}

const analyzeNested = (cmd: Invocation, words: string[]): Rule => {
  cmd.analyzeCommand([cmd.parent!.name, ...words]);
  return builds;
};

const subcommands: Program[] = [
  {
    names: `install i in add a ci clean-install install-test it update up upgrade uninstall un remove
      rm r dedupe prune rebuild import fetch`,
    valueFlags,
    inspect(cmd) {
      cmd.enterDirectories(directoryOptions);
      const isRemoval = /^(?:uninstall|un|remove|rm|r)$/.test(cmd.name);
      if (isRemoval && cmd.operands.includes('standing'))
        cmd.addFinding(hasInheritedOption(cmd, '-g --global') ? disablesStanding : changesStanding);
      return inspectInstall(cmd);
    },
  },
  { names: 'run run-script rum urn', valueFlags, stopsAtOperand: true, inspect: inspectScript },
  {
    names: 'test t tst start pack build',
    valueFlags: '--outdir --outfile --pack-destination',
    outputs: '--outdir --outfile --pack-destination',
    inspect: checkCwd,
    fallback: builds,
  },
  defineRunner('exec x dlx', execOptions),
  // npm accepts any unambiguous prefix of a command.
  definePublisher('publish publis publi publ pub pu', publisherFlags),
  defineProgram(
    'unpublish unpublis unpubli unpubl unpub unpu unp deprecate deprecat depreca deprec depre depr dep',
    { valueFlags },
    [{ rule: withdrawsRelease, unless: '--dry-run' }],
  ),
  {
    names: 'owner author access dist-tag dist-tags tag team org token',
    cases: [
      { rule: queries, words: 'ls|list|get' },
      { rule: withdrawsRelease, words: '*' },
    ],
    fallback: queries,
  },
  {
    names: `ls list ll la view v info show outdated why explain search fund doctor ping whoami root
      prefix bin help query licenses diff`,
    fallback: queries,
  },
  { names: 'audit', cases: [{ rule: installs, words: 'fix' }], fallback: queries },
  { names: 'init', cases: [{ rule: unrecognised, words: '*' }], fallback: installs },
  { names: 'pkg', valueFlags, inspect: inspectPkg },
  { names: 'version', cases: [{ rule: unrecognised, words: '*' }], fallback: queries },
  defineProgram('config c get set', { fallback: installsGlobally }, [
    {
      rule: revealsSecret,
      when: ({ name, operands }) =>
        (name === 'get' || operands[0] === 'get') && /_auth|token|password/i.test(operands.join()),
    },
    { rule: queries, words: 'get|list|ls' },
  ]),
  defineProgram('cache store pm', {}, [
    { rule: queries, words: 'ls|list|verify|dir|path|status|bin' },
  ]),
  { names: 'link unlink global login adduser logout', fallback: installsGlobally },
  { names: 'npm', stopsAtOperand: true, inspect: (cmd) => analyzeNested(cmd, cmd.args) },
  {
    names: 'workspace',
    stopsAtOperand: true,
    inspect: (cmd) => analyzeNested(cmd, ['--filter', ...cmd.operands]),
  },
  {
    names: 'workspaces recursive',
    subcommands: [
      { names: 'list info', fallback: queries },
      {
        names: 'foreach run',
        valueFlags: '--include --exclude --from -j',
        stopsAtOperand: true,
        inspect: (cmd) => analyzeNested(cmd.parent!, ['--recursive', ...cmd.operands]),
      },
    ],
  },
];

function inspectPackageManager(cmd: Invocation): Rule | void {
  const [word] = cmd.operands;
  if (cmd.name === 'bun' && cmd.hasOption('-e --eval -p --print')) {
    cmd.analyzeCommand(['node', '-e', cmd.getValue('-e --eval -p --print') ?? '', ...cmd.operands]);
    return builds;
  }
  cmd.enterDirectories(directoryOptions);
  if (cmd.args.join() === '-v') return reads;
  inspectLifecycle(cmd, word ?? cmd.name, cmd.operands.slice(1));
  if (word === undefined) {
    return cmd.name === 'yarn' ? inspectInstall(cmd) : unrecognised;
  }
  if (cmd.name !== 'npm' && !indexByName(subcommands).has(word)) return inspectScript(cmd);
}

const manager = { booleanFlags, hasHelp: true, inspect: inspectPackageManager, subcommands };

export const javascript: Program[] = [
  { ...manager, names: 'npm', valueFlags: `${valueFlags} -w` },
  { ...manager, names: 'pnpm yarn', valueFlags, booleanFlags: `${booleanFlags} -w` },
  { ...manager, names: 'bun', valueFlags: `${valueFlags} -e --eval -p --print` },
  ...packageTaskRunners,
  defineRunner('npx bunx pnpx', execOptions),
  {
    names: 'lerna changeset vsce ovsx jsr',
    hasHelp: true,
    subcommands: [
      definePublisher('publish', publisherFlags),
      { names: 'unpublish', fallback: withdrawsRelease },
      {
        names: 'run',
        valueFlags,
        inspect: (cmd) =>
          classifyPackageTask(cmd, cmd.operands[0] ?? '', findPackageManifests(cmd, [])),
      },
      defineRunner('exec', { valueFlags, booleanFlags }),
      { names: 'list ls status changed package', fallback: builds },
    ],
  },
  defineProgram('semantic-release release-it', {}, [{ rule: publishes, unless: '-d --dry-run' }]),
  defineProgram('np', {}, [{ rule: publishes, unless: '--dry-run --preview' }]),
];
