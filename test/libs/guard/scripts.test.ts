import { classifyOnDisk, workspace } from './disk.js';

const createManifest = (scripts, fields = {}) => JSON.stringify({ ...fields, scripts });
const withScripts = (scripts) => ({ 'package.json': createManifest(scripts) });
const wipe = 'rm -rf src';
const monorepo = {
  'package.json': createManifest({ test: 'jest' }, { workspaces: ['packages/*'] }),
  'packages/api/package.json': createManifest({ test: wipe }, { name: '@app/api' }),
  'packages/web/package.json': createManifest({ test: 'jest' }, { name: '@app/web' }),
};
const secrets = { '.env': '# Database\nDB_URL=postgres://u:p@h/db\n', '.gitignore': '.env\n' };

it.each<[string, string, object]>([
  ['sh a.sh', 'catastrophic', { 'a.sh': 'rm -rf ~' }],
  ['./a.sh', 'routine', { 'a.sh': '#!/usr/bin/env bash\nls' }],
  ['./a.sh', 'unknown', { 'a.sh': 'frobnicate' }],
  ['./a.sh', 'unknown', {}],
  ['bash a.sh src', 'dangerous', { 'a.sh': 'rm -rf "$1"' }],
  ['source a.sh; rm -rf "$OUT"', 'routine', { 'a.sh': 'OUT=dist' }],
  ['cat a.sh | sh', 'dangerous', { 'a.sh': wipe }],
  ['bash < a.sh', 'dangerous', { 'a.sh': wipe }],
  ['cp -r tools /tmp/t; sh /tmp/t/a.sh', 'dangerous', { 'tools/a.sh': wipe }],
  ['false && echo ls > a.sh; sh a.sh', 'dangerous', { 'a.sh': wipe }],
  ['echo ls > a.sh; sh a.sh', 'routine', { 'a.sh': wipe }],
  ['sh a.sh', 'dangerous', { 'a.sh': 'sh a.sh "$1"x' }],
  [
    'ci/a.sh',
    'routine',
    { 'ci/a.sh': 'R="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"\nrm -rf "$R/dist"' },
  ],
  ['python a.py', 'dangerous', { 'a.py': 'import shutil\nshutil.rmtree("src")' }],
  ['python a.py', 'unknown', { 'a.py': 'import shutil\nshutil.rmtree(directory)' }],
  ['./a', 'dangerous', { a: '#!/usr/bin/env node\nfs.rmSync("src", { recursive: true })' }],

  ['sh *.sh', 'dangerous', { 'a.sh': wipe }],
  ['sh *.sh', 'routine', { 'a.sh': 'ls', '.b.sh': wipe, 'c.txt': wipe }],
  ['sh *.sh', 'unknown', {}],
  [
    'sh *.sh',
    'dangerous',
    Object.fromEntries(Array.from({ length: 201 }, (_, index) => [`${index}.sh`, 'ls'])),
  ],
  ['sh "[id].sh"', 'dangerous', { '[id].sh': wipe }],
  [`echo '${wipe}' > a.sh; sh a.s?`, 'dangerous', {}],
  ['for f in */*.sh; do "./$f"; done', 'dangerous', { 'ci/a.sh': 'ls', 'db/b.sh': wipe }],
  ['find ci -name "*.sh" -exec sh {} \\;', 'dangerous', { 'ci/a.sh': wipe }],
  ['find . -name "*.sh" | xargs -n1 sh', 'dangerous', { 'ci/db/a.sh': wipe }],
  ['find . -name a.sh -exec sh {} \\;', 'dangerous', { 'ci/db/a.sh': wipe }],
  ['sh *.sh', 'routine', { 'a.sh': 'ls', 'ci/b.sh': wipe }],
  ['cat ci/*.sh | sh', 'dangerous', { 'ci/a.sh': 'ls', 'ci/b.sh': wipe }],
  ['python *.py', 'dangerous', { 'a.py': 'import shutil\nshutil.rmtree("src")' }],

  ['npm test', 'dangerous', withScripts({ pretest: 'npm run a', a: wipe, test: 'jest' })],
  ['npm test', 'routine', withScripts({ test: 'frobnicate && node x.js', other: wipe })],
  ['npm test', 'routine', withScripts({ test: 'npm test' })],
  ['npm run clean -- src', 'dangerous', withScripts({ clean: 'rm -rf dist' })],
  ['npm run nuke', 'routine', withScripts({ nuke: 'rm -rf node_modules' })],
  ['npm run nuke', 'dangerous', withScripts({ nuke: 'frobnicate' })],
  ['yarn ci:all', 'dangerous', withScripts({ 'ci:all': 'run-s step:*', 'step:a': wipe })],
  ['cd src && pnpm build', 'dangerous', withScripts({ build: wipe })],
  ['npm install', 'dangerous', withScripts({ postinstall: wipe })],
  ['npm ci --ignore-scripts', 'routine', withScripts({ postinstall: wipe })],
  [
    'npm run build',
    'routine',
    { ...withScripts({ build: 'rimraf lib && tsc' }), '.gitignore': '/lib/' },
  ],
  ['npm run build', 'dangerous', withScripts({ build: 'rimraf lib && tsc' })],
  ['npm test --workspaces', 'dangerous', monorepo],
  ['npm test -w @app/web', 'routine', monorepo],
  ['pnpm --filter api test', 'dangerous', monorepo],
  ['yarn workspace @app/api test', 'dangerous', monorepo],

  ['make', 'dangerous', { Makefile: 'D := src\nall: a\na:\n\t@$(RM) -r $(D)' }],
  [
    'make build',
    'routine',
    { Makefile: `build: a.o\n\tfrob $^\n%.o: %.c\n\t$(CC) -c $<\nb:\n\t${wipe}` },
  ],
  ['make clean D=src', 'dangerous', { Makefile: 'D = dist\nclean:\n\trm -rf $(D)' }],
  [
    'make clean',
    'dangerous',
    { Makefile: 'ifdef A\nD = src\nelse\nD = dist\nendif\nclean:\n\trm -rf $(D)' },
  ],
  ['make -n', 'dangerous', { Makefile: `X := $(shell ${wipe})` }],
  [
    'make test',
    'dangerous',
    {
      Makefile: 'include a.mk',
      'a.mk': 'test:\n\t$(MAKE) -C sub',
      'sub/Makefile': `a:\n\t${wipe}`,
    },
  ],
  [
    'make test',
    'dangerous',
    { Makefile: 'define run\nrm -rf $(1)\nendef\ntest:\n\t$(call run,src)' },
  ],
  ['just test', 'dangerous', { justfile: 'd := "src"\ntest: (a d)\n  ls\na p:\n  @rm -rf {{p}}' }],
  ['just greet x', 'routine', { justfile: `greet name:\n  echo {{name}}\nb:\n  ${wipe}` }],

  ['git commit -m a', 'dangerous', { '.git/hooks/pre-commit': wipe }],
  ['git commit --no-verify -m a', 'routine', { '.git/hooks/pre-commit': wipe }],
  ['git commit -m a', 'routine', { '.husky/pre-commit': 'npx lint-staged' }],
  ['git push', 'dangerous', { '.git/config': '[core]\n\thooksPath = ci', 'ci/pre-push': wipe }],
  [
    'git merge a',
    'dangerous',
    { '.husky/post-merge': 'npm ci', ...withScripts({ prepare: wipe }) },
  ],

  ['cat notes', 'dangerous', { notes: { target: '/home/dev/.ssh/id_rsa' } }],
  ['echo a > docs/b', 'unknown', { docs: { target: '/home/dev/other' } }],
  ['rm -rf dist/', 'dangerous', { dist: { target: `${workspace}/src` } }],
  ['rm -rf dist', 'routine', { dist: { target: `${workspace}/src` } }],

  ['grep -rn DB_URL .', 'dangerous', secrets],
  ['grep -r "" .', 'dangerous', secrets],
  ['grep -rn TODO .', 'read_only', secrets],
  ['grep -rl DB_URL .', 'read_only', secrets],
  ['grep -r DB_URL --include=*.ts .', 'read_only', secrets],
  ['rg DB_URL', 'read_only', secrets],
  ['rg --hidden DB_URL', 'read_only', secrets],
  ['rg -uu -i "db_.*="', 'dangerous', secrets],
])('classifies %j as %s with %j', (command, expected, files) => {
  expect(classifyOnDisk(files, command).class).toBe(expected);
});

it.each([
  [400, 'routine'],
  [600, 'dangerous'],
])('classifies a file modified at 500, with a harmful write at %d, as %s', (at, expected) => {
  const payload = JSON.stringify({ input: { file_path: 'a.sh', content: wipe }, cwd: workspace });
  const values = {
    [`changes ${workspace}/a.sh`]: [{ seq: 1, at, tool: 'Write', payload, isCertain: true }],
  };
  expect(classifyOnDisk({ 'a.sh': 'ls' }, 'sh a.sh', values).class).toBe(expected);
});

it.each<[string, string, number, object]>([
  ['sh a.sh', 'b.sh', 3, { 'a.sh': 'sh b.sh', 'b.sh': `# ${wipe}\nls\n${wipe}` }],
  ['npm test', 'package.json', 1, withScripts({ test: 'rm -rf "src"' })],
  ['make', 'Makefile', 2, { Makefile: `all:\n\t@${wipe}` }],
  ['git commit -m a', '.git/hooks/pre-commit', 1, { '.git/hooks/pre-commit': wipe }],
])('locates the finding of %j in %s, at line %d', (command, path, line, files) => {
  expect(classifyOnDisk(files, command).sourceLine).toEqual({ path: `${workspace}/${path}`, line });
});
