import type { Invocation, Program } from '../../program.js';
import { builds, queries, type Rule, runsCode, runsDownload } from '../../rule.js';
import { DOWNLOAD } from '../../text.js';
import { installs, withdrawsRelease } from '../packages/shared.js';
import {
  checkCwd,
  getTaskOperands,
  inspectTasks,
  installsGlobally,
  publishes,
} from '../project.js';
import { inspectJust } from '../scripts/just.js';
import { inspectMake } from '../scripts/make.js';
import { findPackageManifests } from '../scripts/manifests.js';
import { inspectPackageTask } from '../scripts/package-tasks.js';

/** A variable such as `CC=...` or `SHELL=...` becomes part of the recipes. */
const recipeOverride = /^[^=]*!=|^(?:SHELL|\.SHELLFLAGS)=|[;|&`$<>]/;

function defineTaskRunner(names: string, directory: string, file: string, flags: string): Program {
  return {
    names,
    valueFlags: `${directory} ${file} ${flags}`,
    inputs: file,
    inspect(cmd) {
      checkCwd(cmd, cmd.getValues(directory));
      if (cmd.getValues(file).some((path) => path === '-' || path === '/dev/stdin'))
        return cmd.stdin?.includes(DOWNLOAD) ? runsDownload : runsCode;
      if (cmd.hasOption('--eval --command --shell --execute --init-script -E'))
        cmd.addFinding(runsCode);
      const words = getTaskOperands(cmd).length > 0 ? getTaskOperands(cmd) : cmd.operands;
      if (words.some((word) => recipeOverride.test(word))) cmd.addFinding(runsCode);
      const isDryRun =
        cmd.isEnabled('--dry-run --just-print --dry') ||
        (/make|just/.test(cmd.name) && cmd.isEnabled('-n'));
      const tasks = words.filter((word) => !/=|^\d+$/.test(word));
      const paths = cmd.getValues(file);
      if (cmd.name.endsWith('make') && inspectMake(cmd, paths, isDryRun ? undefined : tasks))
        return builds;
      if (isDryRun) return builds;
      const runsRecipes =
        cmd.name === 'just' && !cmd.hasOption('-l --list --show --summary --dump');
      if (runsRecipes && inspectJust(cmd, paths, cmd.operands)) return builds;
      if (cmd.name.startsWith('mvn') && tasks.some((task) => /^deploy|^release:perform/.test(task)))
        return publishes;
      return inspectTasks(cmd, cmd.name.startsWith('mvn') ? tasks.map(normalizeMavenGoal) : tasks);
    },
  };
}

/** Maven's `install` only copies the build to the local cache. */
const normalizeMavenGoal = (goal: string): string =>
  /^install$|^dependency:(?:tree|resolve)/.test(goal) ? 'build' : goal;

/** Operands after a task name are its arguments; `:::` starts the next task. */
function inspectMiseRun(cmd: Invocation): Rule {
  checkCwd(cmd, cmd.getValues('-C --cd'));
  const names = cmd.operands.filter((_, index) => index === 0 || cmd.operands[index - 1] === ':::');
  return inspectTasks(cmd, names);
}

function inspectMiseExec(cmd: Invocation): Rule {
  cmd.enterDirectories('-C --cd');
  cmd.analyzeScriptOptions('-c --command');
  cmd.analyzeCommand(cmd.trailingOperands ?? []);
  return builds;
}

const miseCommands: Program[] = [
  {
    names: 'run r watch',
    valueFlags: '-C --cd -j --jobs',
    stopsAtOperand: true,
    inspect: inspectMiseRun,
  },
  { names: 'exec x', valueFlags: '-C --cd -c --command', inspect: inspectMiseExec },
  { names: 'ls list ls-remote current which where doctor version outdated', fallback: queries },
  {
    names: 'tasks',
    subcommands: [
      { names: 'run', stopsAtOperand: true, inspect: inspectMiseRun },
      { names: 'add edit' },
    ],
    fallback: queries,
  },
  { names: 'install i', cases: [{ rule: installsGlobally, words: '*' }], fallback: installs },
  { names: 'use uninstall upgrade prune implode trust self-update', fallback: installsGlobally },
  { names: 'test lint fmt build check', fallback: builds },
];

export const tasks: Program[] = [
  defineTaskRunner(
    'make gmake ninja',
    '-C --directory',
    '-f --file --makefile',
    '-I -o -W -E --eval',
  ),
  defineTaskRunner('just', '-d --working-directory', '-f --justfile', '--show --command --shell'),
  defineTaskRunner('task', '-d --dir', '-t --taskfile', '-o --output'),
  defineTaskRunner('rake', '-C --directory', '-f --rakefile', '-I -r --execute'),
  defineTaskRunner('gulp grunt mage sbt lein invoke poe', '--cwd', '--gulpfile', ''),
  defineTaskRunner(
    'gradle gradlew',
    '-p --project-dir',
    '-b --build-file',
    '-x --exclude-task --tests -D -P --console --configuration --init-script',
  ),
  {
    ...defineTaskRunner('mvn mvnw', '', '-f --file', '-pl --projects -P -T -s -rf -D'),
    hasWordOptions: true,
  },
  {
    names: 'mise',
    valueFlags: '-C --cd -E --env',
    hasHelp: true,
    inspect: (cmd) => cmd.enterDirectories('-C --cd'),
    subcommands: miseCommands,
  },
  {
    names: 'turbo nx',
    valueFlags: '-F --filter -p --projects -t --target --targets --cwd --base --head --concurrency',
    hasHelp: true,
    inspect(cmd) {
      checkCwd(cmd, cmd.getValues('--cwd'));
      const words = getTaskOperands(cmd);
      const isVerb = /^(?:run|run-many|affected)$/.test(words[0] ?? '');
      const taskNames = isVerb ? words.slice(1) : cmd.name === 'nx' ? words.slice(0, 1) : words;
      if (words[0] === 'exec') cmd.analyzeCommand(cmd.operands.slice(1));
      if (words[0] === 'release' && words[1] === 'publish' && !cmd.isEnabled('--dry-run'))
        return publishes;
      for (const name of taskNames)
        inspectPackageTask(cmd, name, [], findPackageManifests(cmd, []));
      return inspectTasks(cmd, [...taskNames, ...cmd.getValues('-t --target --targets')]);
    },
  },
  {
    names: 'mix',
    hasHelp: true,
    inspect(cmd) {
      checkCwd(cmd);
      if (cmd.operands[0] === 'hex.publish' && cmd.isEnabled('--dry-run')) return builds;
      if (/^hex\.(?:retire|owner)$/.test(cmd.operands[0] ?? '')) return withdrawsRelease;
      return inspectTasks(cmd, cmd.operands.slice(0, cmd.operands[0] === 'do' ? undefined : 1));
    },
  },
];
