import { execFileSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { spawnProcess, projectRoot, createTempDirectory } from '../../support/processes.js';
import { formatVerdict, startService } from '../../support/service.js';

// These install from the registry and take minutes, so they run in CI or on request.
const itIfEnabled = process.env.CI || process.env.TEST_INSTALL ? it : it.skip;
const timeoutMs = 900_000;

const runCommand = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** Commits a copy of the working tree's files to a new repository. */
function createFreshRepository() {
  const directory = createTempDirectory();
  const files = runCommand(
    projectRoot,
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ).split('\0');
  for (const file of files.filter((name) => name && existsSync(join(projectRoot, name)))) {
    cpSync(join(projectRoot, file), join(directory, file));
  }
  runCommand(directory, 'git', 'init');
  runCommand(directory, 'git', 'add', '--all');
  runCommand(
    directory,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-m',
    'test',
  );
  return directory;
}

function installTarballGlobally(repository, prefix) {
  const tarball = runCommand(repository, 'npm', 'pack', '--silent').trim().split('\n').at(-1);
  runCommand(prefix, 'npm', 'install', '--global', '--prefix', prefix, join(repository, tarball));
  return join(prefix, 'bin', 'standing');
}

// Not global: the npm process that prepares a git dependency would inherit `--global`, and replace
// the package's directory while its parent process extracts into it.
function installGitDependency(repository, prefix) {
  runCommand(prefix, 'npm', 'install', '--prefix', prefix, `git+file://${repository}`);
  return join(prefix, 'node_modules', '.bin', 'standing');
}

itIfEnabled.each([
  ['npm pack', installTarballGlobally],
  ['a git URL', installGitDependency],
])(
  'installed from %s, the command serves, decides and replays',
  async (_, installPackage) => {
    const command = installPackage(createFreshRepository(), createTempDirectory());
    const service = await startService({}, [command]);
    await service.override('coder', 'suspend');
    expect(formatVerdict(await service.decide('coder'))).toBe('deny authorization_suspended');
    expect((await spawnProcess(command, ['replay']).ended).code).toBe(0);
  },
  timeoutMs,
);
