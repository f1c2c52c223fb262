import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runStanding, createTempDirectory } from '../../../support/processes.js';

/** Creates a temporary HOME with a project and a stub `claude` that prints `claudeVersion`. */
export function createUserHome(settings, claudeVersion = '2.1.358') {
  const home = createTempDirectory();
  const resolvePath = (name) => join(home, name);
  const readFile = (name) => readFileSync(resolvePath(name), 'utf8');
  const writeFile = (name, content, mode) => {
    mkdirSync(dirname(resolvePath(name)), { recursive: true });
    const text = typeof content === 'string' ? content : JSON.stringify(content);
    writeFileSync(resolvePath(name), text, { mode });
  };
  writeFile('project/.git/HEAD', '');
  writeFile('bin/claude', `#!/bin/sh\necho '${claudeVersion} (Claude Code)'\n`, 0o755);
  const env = { HOME: home, PATH: `${resolvePath('bin')}:/usr/bin:/bin`, ...settings };
  const runCommand = (line, extraEnv) =>
    runStanding(line.split(' '), { env: { ...env, ...extraEnv }, cwd: resolvePath('project') });
  const listFaults = async () => {
    const { code, stdout } = await runCommand('doctor --json');
    const failures = JSON.parse(stdout).checks.filter(({ status }) => status === 'fault');
    expect(code).toBe(failures.length > 0 ? 1 : 0);
    return failures.map(({ check, detail }) => `${check}: ${detail}`);
  };
  return {
    env,
    path: resolvePath,
    read: readFile,
    write: writeFile,
    run: runCommand,
    listFaults,
    json: (name) => JSON.parse(readFile(name)),
  };
}
