import type { Zone } from '../paths/zones.js';
import { builds, define, type Rule, unrecognised } from '../rule.js';
import type { Invocation } from '../shell/invocation.js';
import { toWordSet } from '../text.js';

export const publishes = define.dangerous(
  'package.publish',
  'Do a dry run, and let the user publish, since a release cannot be taken back.',
);
export const installsGlobally = define.unknown(
  'package.global',
  'It changes the tools or settings of the whole machine or user.',
);
const worksOutsideProject = define.unknown(
  'project.elsewhere',
  'It works on a folder outside the workspace.',
);
const deploys = define.unknown(
  'task.ship',
  'Going by its name, the task changes a service or a database.',
);
export const destroysData = define.dangerous(
  'task.destroy',
  'Going by its name, the task deletes data. Let the user run it.',
);

const projectZones: Zone[] = ['workspace', 'generated', 'repository', 'temporary'];

/** Enters `directories` and adds a finding if the result is outside `projectZones`. */
export function checkCwd(cmd: Invocation, directories: string[] = []): void {
  for (const directory of directories) cmd.enterProcess(directory);
  if (!projectZones.includes(cmd.classifyPath('.').zone)) cmd.addFinding(worksOutsideProject);
}

/** Whether one of `names` is given before or after the subcommand. */
export const hasInheritedOption = (cmd: Invocation, names: string): boolean =>
  cmd.hasOption(names) || (cmd.parent !== undefined && hasInheritedOption(cmd.parent, names));

const routineWords = toWordSet(`
  test tests spec specs unit e2e integration cover coverage cov bench benchmark typecheck types type
  build rebuild compile assemble bundle package pack dist all default ci verify validate check checks
  lint linter vet clippy analyze analyse audit fmt format fix tidy precommit spotless detekt ktlint
  dev watch start serve preview storybook doc docs javadoc generate gen codegen clean deps dependencies
  help tasks list routes jar classes checkstyle credo dialyzer`);
const deployWords = toWordSet(`
  deploy ship promote rollout push upload sync apply migrate seed install uninstall reset delete
  remove drop prune down load`);
/** A build target in `build:prod` or `assembleRelease`; a modified system in `start:prod`. */
const environmentWords = toWordSet(
  'release prod production staging live db database migration migrations',
);
const buildWords = toWordSet('build assemble bundle compile test lint check');
const destroyWords = toWordSet('destroy nuke wipe purge teardown obliterate dropdb resetdb');
const databaseWords = toWordSet(
  'db database ecto schema data migrate migration prisma tables flyway liquibase',
);
const resetWords = toWordSet(
  'reset drop truncate fresh flush clean clear delete recreate rollback replant',
);
const lowRiskWords = toWordSet('dry local test check lint cache css');
const publishWords = toWordSet('publish unpublish');

/** Classifies a script or target by the words in `name`, such as `test:ci` or `dbReset`. */
export function classifyTask(name: string): Rule {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .toLowerCase()
    .split(/[^a-z0-9]+/);
  const hasAny = (set: ReadonlySet<string>): boolean => words.some((word) => set.has(word));
  if ((hasAny(databaseWords) && hasAny(resetWords)) || name.includes('db:schema:load'))
    return destroysData;
  if (hasAny(destroyWords)) return hasAny(lowRiskWords) ? deploys : destroysData;
  if (hasAny(publishWords)) return hasAny(lowRiskWords) ? deploys : publishes;
  const isBuildOnly = buildWords.has(words[0]!) && !words.includes('and');
  if (hasAny(deployWords) || (hasAny(environmentWords) && !isBuildOnly)) return deploys;
  return hasAny(routineWords) ? builds : unrecognised;
}

/** Adds a finding per task. With empty `names`, a runner builds its default or lists tasks. */
export function inspectTasks(cmd: Invocation, names: string[]): Rule {
  for (const name of names) cmd.addFinding(classifyTask(name));
  return builds;
}

export const getTaskOperands = (cmd: Invocation): string[] =>
  cmd.operands.slice(0, cmd.separatorIndex);
