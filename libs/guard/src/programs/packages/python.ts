import { defineProgram, type Invocation, type Program } from '../../program.js';
import { builds, queries, type Rule } from '../../rule.js';
import { installsGlobally, publishes } from '../project.js';
import { definePublisher, defineRunner, inspectInstall } from './shared.js';
import { removesSoftware } from './system.js';

const directory = '--directory --project -C';
const outputOptions = '-t --target --prefix --root -d --dest -o --output-file --out-dir';
const valueFlags = `-p --python --group --extra --package --env-file --index --index-url --cache-dir
  --only-group --no-group --config-file --color --no-extra --no-build-package --no-binary-package
  --no-build-isolation-package --no-sources-package`;
const booleanFlags = `-m -n -q -v --active --all-extras --all-groups --all-packages --dev --exact --frozen
  --isolated --locked --module --offline --quiet --refresh --script --verbose`;

const defineInstaller = (names: string): Program => ({
  names,
  valueFlags: `${valueFlags} ${outputOptions} -r --requirement`,
  inputs: '-r --requirement',
  outputs: outputOptions,
  inspect: inspectInstall,
});

const pip: Program[] = [
  defineInstaller('install uninstall download wheel compile sync'),
  { names: 'list show freeze check index inspect tree debug help', fallback: queries },
  { names: 'config cache', cases: [{ rule: queries, words: 'list|dir|info' }] },
];

const toolRunner = defineRunner('run', {
  valueFlags,
  booleanFlags,
  directory,
  packages: '--from --with --spec',
});

/** `uv run` also takes a Python file or module. */
function inspectProjectRun(cmd: Invocation): Rule | void {
  const [first = ''] = cmd.operands;
  if (cmd.hasOption('-m --module')) cmd.operands.unshift('python', '-m');
  else if (/^[^:]*\.py$|^-$/.test(first)) cmd.operands.unshift('python');
  return toolRunner.inspect!(cmd);
}

export const python: Program[] = [
  {
    names: 'pip',
    valueFlags,
    booleanFlags: `${booleanFlags} --disable-pip-version-check --require-virtualenv`,
    hasHelp: true,
    subcommands: pip,
  },
  {
    names: 'uv poetry pdm pipenv hatch rye flit pixi maturin',
    valueFlags: `${valueFlags} ${directory}`,
    booleanFlags,
    hasHelp: true,
    inspect: (cmd) => cmd.enterDirectories(directory),
    subcommands: [
      { ...toolRunner, inspect: inspectProjectRun },
      defineInstaller('install add remove uninstall sync lock update export init develop'),
      {
        ...defineInstaller('venv'),
        inspect(cmd) {
          if (cmd.hasOption('-c --clear')) cmd.checkAccess('wipe', cmd.operands);
          return inspectInstall(cmd);
        },
      },
      definePublisher(
        'publish upload',
        `${valueFlags} -r --repository -u --username --password --token`,
      ),
      { names: 'pip', valueFlags, subcommands: pip },
      {
        names: 'build test fmt format check',
        valueFlags: outputOptions,
        outputs: outputOptions,
        fallback: builds,
      },
      { names: 'show list tree graph info help search', fallback: queries },
      {
        names: 'tool python self env cache',
        subcommands: [toolRunner, { names: 'list dir find info version', fallback: queries }],
        fallback: installsGlobally,
      },
    ],
  },
  { ...toolRunner, names: 'uvx' },
  {
    names: 'pipx',
    hasHelp: true,
    subcommands: [toolRunner, { names: 'list environment', fallback: queries }],
    fallback: installsGlobally,
  },
  defineProgram('twine', { hasHelp: true }, [
    { rule: publishes, words: 'upload' },
    { rule: builds, words: 'check' },
  ]),
  {
    names: 'conda mamba micromamba',
    hasHelp: true,
    subcommands: [
      defineRunner('run', { valueFlags: '-n --name -p --prefix', directory: '--cwd' }),
      { names: 'list info search', fallback: queries },
      defineProgram('env', { fallback: installsGlobally }, [
        { rule: queries, words: 'list|export' },
        { rule: removesSoftware, words: 'remove', unless: '-d --dry-run' },
      ]),
      defineProgram('remove uninstall', { fallback: installsGlobally }, [
        { rule: removesSoftware, flags: '--all', unless: '-d --dry-run' },
      ]),
    ],
    fallback: installsGlobally,
  },
];
