import { minMajorVersion } from './installation.js';
import type { ClusterLayout } from './layout.js';
import { isOnPath } from './search-path.js';

const homebrewMajor = 17;

export type Command = [program: string, ...args: string[]];

export interface InstallPlan {
  kind: 'conda' | 'system';
  commands: Command[];
  needsSudo: boolean;
}

/** Lists the available installers, least intrusive first. */
export function listInstallPlans(layout: ClusterLayout, major?: number): InstallPlan[] {
  const conda = ['micromamba', 'mamba', 'conda'].find(isOnPath);
  return [
    ...(conda ? [createCondaPlan(conda, layout, major)] : []),
    ...(isOnPath('apt-get') ? [createAptPlan(major)] : []),
    ...(isOnPath('brew') ? [createBrewPlan(major)] : []),
  ];
}

export const formatInstallCommand = (plan: InstallPlan): string =>
  plan.commands.map((command) => command.map(quoteWord).join(' ')).join(' && ');

function formatInstallAdvice(layout: ClusterLayout, major?: number): string {
  const plans = listInstallPlans(layout, major);
  const system = plans.find((plan) => plan.kind === 'system');
  if (system) return `run: ${formatInstallCommand(system)}`;
  if (plans.length > 0) return 'run: standing serve --install-postgres';
  const example = process.platform === 'darwin' ? createBrewPlan(major) : createAptPlan(major);
  return `use your package manager, for example: ${formatInstallCommand(example)}`;
}

export function createMissingPostgresError(layout: ClusterLayout, major?: number): Error {
  return new Error(
    `PostgreSQL ${major ?? `${minMajorVersion} or later`} was not found. Set STANDING_DATABASE_URL ` +
      `to a server of your own, or, to install it, ${formatInstallAdvice(layout, major)}`,
  );
}

function createCondaPlan(program: string, layout: ClusterLayout, major?: number): InstallPlan {
  const spec = major ? `postgresql=${major}` : `postgresql>=${minMajorVersion}`;
  const channel = ['--override-channels', '-c', 'conda-forge'];
  const command: Command = [program, 'create', '-y', '-q', '-p', layout.conda, ...channel, spec];
  return { kind: 'conda', commands: [command], needsSudo: false };
}

function createAptPlan(major?: number): InstallPlan {
  const needsSudo = process.getuid?.() !== 0;
  const apt: Command = needsSudo ? ['sudo', 'apt-get'] : ['apt-get'];
  const name = major ? `postgresql-${major}` : 'postgresql';
  const install: Command = [...apt, 'install', '-y', '--no-install-recommends', name];
  return { kind: 'system', commands: [[...apt, 'update'], install], needsSudo };
}

function createBrewPlan(major = homebrewMajor): InstallPlan {
  const command: Command = ['brew', 'install', `postgresql@${major}`];
  return { kind: 'system', commands: [command], needsSudo: false };
}

const quoteWord = (word: string): string =>
  /^[\w@=./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
