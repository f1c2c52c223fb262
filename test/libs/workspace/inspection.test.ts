import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { StandingClient } from '#client';
import { waitUntil } from '../../support/processes.js';
import { startService } from '../../support/service.js';
import { createSession } from '../context/session.js';
import { createProject } from './project.js';

describe('a discard', () => {
  const modify = (project) => project.writeFile('src/a.ts', 'changed');
  const addUntracked = (project) => project.writeFile('src/notes.md');
  const stageOnly = (project) => {
    modify(project);
    project.runGit('add', '.');
    project.writeFile('src/a.ts', 'a');
  };
  const hideChange = (project) => {
    project.runGit('update-index', '--assume-unchanged', 'src/a.ts');
    modify(project);
  };

  it.each([
    ['rm -rf src', 'routine'],
    ['rm src/a.ts', 'routine'],
    ['rm -rf src/*', 'routine'],
    ['git checkout -- src/a.ts', 'routine'],
    ['git restore .', 'routine'],
    ['git reset --hard', 'routine', addUntracked],
    ['git checkout -- src/b.ts', 'routine', modify],
    ['git clean -fd src', 'routine', modify],
    ['rm -rf src', 'dangerous', modify],
    ['rm -rf src', 'dangerous', addUntracked],
    ['rm -rf src', 'dangerous', hideChange],
    ['git reset --hard', 'dangerous', stageOnly],
    ['git restore .', 'dangerous', modify],
    ['git clean -fd', 'dangerous', addUntracked],
    ['git add -A && git reset --hard', 'dangerous', addUntracked],
    ['git reset --soft HEAD~1 && git reset --hard', 'dangerous'],
    ['git rm --cached src/a.ts && git clean -fd src', 'dangerous', modify],
    ['git reset --hard HEAD~1', 'dangerous'],
    ['git stash pop && git restore .', 'dangerous'],
    ['mv src/notes.md src/a.ts && git restore .', 'dangerous', addUntracked],
    ['rm -rf .git', 'dangerous'],
    ['rm -rf ./*', 'dangerous'],
    ['rm -rf missing', 'dangerous'],
    ['ssh host "rm -rf $PWD/src"', 'dangerous'],
  ])('%s is %s (case %#)', async (command, expected, ...[prepare]) => {
    const project = createProject();
    prepare?.(project);
    expect(await project.classifyCommand(command)).toBe(expected);
  });

  it('is recognised in a checkout of a name that could be a branch', async () => {
    const project = createProject({ 'docs/a.md': 'a' });
    expect(await project.classifyCommand('git checkout docs')).toBe('routine');
    project.writeFile('docs/a.md', 'changed');
    expect(await project.classifyCommand('git checkout feature')).toBe('routine');
    expect(await project.classifyCommand('git checkout docs')).toBe('dangerous');
  });
});

describe('deleting what the agent created', () => {
  it('is routine in the same session, and in the same call', async () => {
    const project = createProject();
    await project.decideCall('Write', { file_path: 'draft/deep/a.txt', content: 'a' });
    project.writeFile('draft/deep/a.txt');
    expect(await project.classifyCommand('rm -rf draft')).toBe('routine');
    expect(await project.classifyCommand('mkdir -p other && rm -rf other')).toBe('routine');
    expect(await project.classifyCommand('rm -rf draft', 's2')).toBe('dangerous');
  });

  it('excludes a path that existed, and older files that were put into it', async () => {
    const project = createProject();
    project.writeFile('notes/a.md');
    const writtenAt = Date.now();
    await waitUntil(() => expect(Date.now() - writtenAt).toBeGreaterThan(100));
    await project.classifyCommand('mkdir -p notes draft');
    expect(await project.classifyCommand('rm -rf notes')).toBe('dangerous');
    project.writeFile('draft/own.md');
    renameSync(project.getPath('notes/a.md'), project.getPath('draft/a.md'));
    expect(await project.classifyCommand('rm -rf draft')).toBe('dangerous');
  });

  it('excludes a file that appeared between its calls', async () => {
    const project = createProject();
    const waitPastTolerance = () => {
      const start = Date.now();
      return waitUntil(() => expect(Date.now() - start).toBeGreaterThan(100));
    };
    const runCommand = async (command, writtenPath) => {
      const decision = await project.decideCall('Bash', { command });
      project.writeFile(writtenPath);
      await project.recordExecution(decision);
      await waitPastTolerance();
    };
    await runCommand('mkdir -p draft', 'draft/a.txt');
    await runCommand('npm run build', 'draft/b.txt');
    expect(await project.classifyCommand('rm -rf draft')).toBe('routine');
    project.writeFile('draft/notes.md');
    await waitPastTolerance();
    await runCommand('npm run build', 'draft/c.txt');
    expect(await project.classifyCommand('rm -rf draft')).toBe('dangerous');
  });

  it.each([
    ['mkdir draft', 'executed', 'routine'],
    ['mkdir draft && ls', 'executed', 'routine'],
    ['mkdir draft', undefined, 'dangerous'],
    ['mkdir draft', 'failed', 'dangerous'],
    ['mkdir -p draft', 'executed', 'dangerous'],
    ['mkdir draft || true', 'executed', 'dangerous'],
    ['mkdir other && mkdir -p draft', 'executed', 'dangerous'],
    ['mkdir draft && mv src draft/', 'executed', 'dangerous'],
  ])('without inspection, after %s with the outcome %s, is %s', (command, outcome, expected) => {
    const session = createSession();
    session.runCommand(command, { outcome });
    expect(session.runCommand('rm -rf draft').event.guard.class).toBe(expected);
  });

  it.each([
    ['File created successfully at: a.md', 'routine'],
    [{ type: 'create' }, 'routine'],
    [{ type: 'update' }, 'unknown'],
  ])('without inspection, after a Write with the result %j, is %s', (result, expected) => {
    const session = createSession();
    session.writeFile('a.md', 'text', { outcome: 'executed', result });
    expect(session.runCommand('rm a.md').event.guard.class).toBe(expected);
  });
});

it('reads scripts, tasks, links and secrets files from the disk', async () => {
  const project = createProject({
    'list.sh': 'ls src',
    'push.sh': 'git push --force',
    'package.json': '{"scripts": {"test": "sh push.sh", "lint": "sh list.sh"}}',
    '.env': 'API_TOKEN=1',
  });
  symlinkSync('.env', project.getPath('settings.txt'));
  execFileSync('mkfifo', [project.getPath('pipe.sh')]);
  const classes = {};
  for (const command of [
    'npm run lint',
    'sh pipe.sh',
    'npm test',
    'sh pus*.sh',
    'cat settings.txt',
    'grep -r API_TOKEN .',
  ])
    classes[command] = await project.classifyCommand(command);
  expect(Object.values(classes)).toEqual([
    'routine',
    'unknown',
    'dangerous',
    'dangerous',
    'dangerous',
    'dangerous',
  ]);
});

describe('a script that cannot be read as plain text', () => {
  const padding = '# Padding\n'.repeat(30_000);

  it.each([
    ['sh a', 'dangerous', 'a', `${padding}git push --force`],
    ['./a', 'dangerous', 'a', `#!/bin/sh\n${padding}`],
    ['sh < a.sh', 'dangerous', 'a.sh', padding],
    ['psql < a.sql', 'unknown', 'a.sql', padding],
    ['git commit -m a', 'dangerous', '.git/hooks/pre-commit', padding],
    ['sh a', 'dangerous', 'a', 'git push --force\nexit\n\0'],
    ['./a', 'unknown', 'a', `\x7fELF\0${padding}`],
    ['./a', 'unknown', 'a', `#!/usr/bin/env node\n${padding}`],
    ['./configure', 'unknown', 'configure', padding],
    ['echo >> configure; ./configure', 'dangerous', 'configure', padding],
  ])('makes %s %s (case %#)', async (command, expected, path, text) => {
    const project = createProject();
    project.writeFile(path, text);
    expect(await project.classifyCommand(command)).toBe(expected);
  });
});

it('passes a leased push only from a branch that is not the default one', async () => {
  const project = createProject();
  project.runGit('remote', 'add', 'origin', 'https://example.com/app.git');
  expect(await project.classifyCommand('git push --force-with-lease')).toBe('dangerous');
  project.runGit('checkout', '-b', 'feature');
  expect(await project.classifyCommand('git push --force-with-lease')).toBe('unknown');
});

it("runs none of the repository's configured programs", async () => {
  const project = createProject({ 'src/a.ts': 'a', '.gitattributes': '* filter=x diff=x' });
  const marker = join(project.cwd, '..', 'ran');
  project.writeFile('.git/helper', `#!/bin/sh\ntouch ${marker}\ncat`);
  for (const key of [
    'core.fsmonitor',
    'core.pager',
    'filter.x.clean',
    'diff.x.textconv',
    'diff.external',
  ])
    project.runGit('config', key, project.getPath('.git/helper'));
  project.writeFile('src/a.ts', 'a');
  expect(await project.classifyCommand('rm -rf src && git reset --hard')).toBe('routine');
  expect(existsSync(marker)).toBe(false);
  project.runGit('status');
  expect(existsSync(marker)).toBe(true);
});

it('is done for callers on the socket, and never for those on the port', async () => {
  const { cwd } = createProject({ 'push.sh': 'git push --force' });
  const service = await startService();
  const call = { session_id: 's1', tool: 'Bash', input: { command: 'sh push.sh' }, cwd };
  const client = new StandingClient({
    socketPath: join(service.home, 'run', 'service.sock'),
    key: service.adminKey,
  });
  const local = await client.decide({ agent_id: 'local', ...call });
  expect(local.guard.rule).toBe('git.force-push');
  const { text } = (await service.events('local'))[0];
  expect(Object.keys(text.inspected)).toContain(`file ${cwd}/push.sh`);
  expect((await service.decide('remote', call)).guard.class).toBe('unknown');
});
