import { existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import {
  buildEntries,
  buildOpenCodeStub,
} from '../../../../libs/integrations/src/connect/entries.js';
import { findFreePort, hookScript, spawnProcess } from '../../../support/processes.js';
import { createTestClient, startService } from '../../../support/service.js';
import { createUserHome } from './user-home.js';

let service;
const createLocalUser = (version) =>
  createUserHome(
    { STANDING_HOME: service.home, STANDING_PORT: new URL(service.url).port },
    version,
  );
const getStatusCode = async (key) =>
  (await createTestClient(service.url, key).get('/v1/status')).status;
const listActiveKeys = async () =>
  (await service.get('/v1/keys')).body.items.filter(({ revoked_at }) => !revoked_at);

beforeAll(async () => {
  service = await startService({ STANDING_PORT: String(await findFreePort()) });
});

it('connect is idempotent and creates agent keys, and disconnect restores the original bytes', async () => {
  const user = createLocalUser();
  const original = '\uFEFF{\r\n\t"hooks": {},\r\n\t"model": "opus"\r\n}';
  user.write('dotfiles/claude.json', original, 0o640);
  mkdirSync(user.path('.claude'));
  symlinkSync('../dotfiles/claude.json', user.path('.claude/settings.json'));

  expect(await user.run('connect --yes')).toMatchObject({ code: 0 });
  const connected = user.read('dotfiles/claude.json');
  const [hook] = JSON.parse(connected.slice(1)).hooks.PreToolUse[0].hooks;
  expect(hook).toMatchObject({ command: expect.stringContaining(hookScript), onFailure: 'block' });
  expect(lstatSync(user.path('.claude/settings.json')).isSymbolicLink()).toBe(true);
  expect(statSync(user.path('dotfiles/claude.json')).mode & 0o777).toBe(0o640);
  const keys = await listActiveKeys();
  expect(keys).toMatchObject([{ role: 'agent', sets_task: true }]);

  expect((await user.run('connect Claude --yes')).stdout).toContain('already connected');
  expect([user.read('dotfiles/claude.json'), await listActiveKeys()]).toEqual([connected, keys]);

  await user.run('disconnect');
  expect([user.read('dotfiles/claude.json'), await listActiveKeys()]).toEqual([original, []]);
});

it('doctor reports the HTTP hook, and connect replaces it and revokes its key', async () => {
  const user = createLocalUser();
  await user.run('connect claude --yes --claude-hook http');
  const [hook] = user.json('.claude/settings.json').hooks.PreToolUse[0].hooks;
  expect(hook).toMatchObject({ url: `${service.url}/v1/hooks/claude`, onFailure: 'block' });
  expect(await listActiveKeys()).toMatchObject([{ sets_task: true }, { sets_task: false }]);
  expect(await user.listFaults()).toEqual([
    expect.stringMatching(/^claude: .* has the HTTP hook.* Run: standing connect claude$/),
  ]);
  const { stdout: dryRunOutput } = await user.run('connect claude --dry-run');
  expect(dryRunOutput).toContain('Bearer <key>');
  expect(dryRunOutput).not.toContain('stk_');

  await user.run('connect claude --yes');
  expect(user.read('.claude/settings.json')).not.toContain('stk_');
  expect(await listActiveKeys()).toMatchObject([{ sets_task: true }]);
  expect(await user.listFaults()).toEqual([]);
  await user.run('disconnect');
});

it('writes no file with --dry-run, or without a TTY and --yes', async () => {
  const user = createUserHome({ STANDING_PORT: '0' });
  expect((await user.run('connect codex --dry-run')).stdout).toContain('hook codex');
  expect(await user.run('connect codex')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(readdirSync(user.path('.')).sort()).toEqual(['bin', 'project']);
});

it.each([
  ['an old Claude Code', '2.1.94', '', '.claude/settings.json'],
  ['a project', undefined, ' --project', 'project/.claude/settings.local.json'],
])('installs the command hook without a key for %s', async (_, version, flag, file) => {
  const user = createLocalUser(version);
  expect((await user.run(`connect claude --yes${flag} --claude-hook http`)).stderr).toContain(
    'The HTTP hook cannot be used',
  );
  await user.run(`connect claude --yes${flag}`);
  expect(user.json(file).hooks.PreToolUse[0].hooks[0].command).toContain(
    `STANDING_HOME=${service.home} `,
  );
  expect(user.read(file)).not.toContain('stk_');
  await user.run(`disconnect claude${flag}`);
  expect(existsSync(user.path(file))).toBe(false);
});

it('skips an invalid settings file, reports unsupported syntax, and connects the other clients', async () => {
  const user = createLocalUser();
  user.env.CODEX_HOME = user.path('elsewhere');
  user.write('.gemini/settings.json', '{\n"a" 1}');
  user.write('.claude/settings.json', '{} // mine');
  const { code, stdout, stderr } = await user.run('connect gemini claude codex --yes');
  expect(code).toBe(1);
  expect(stderr).toMatch(/settings.json: line 2 is not JSON[^]*has comments/);
  expect(stdout).toContain('SILENTLY SKIPS');
  expect(user.read('.gemini/settings.json')).toBe('{\n"a" 1}');
  expect(user.read('elsewhere/hooks.json')).toContain('hook codex');
  expect((await user.run('disconnect')).code).toBe(0);
});

it('uses a supplied agent key, and disconnects offline without reverting later edits', async () => {
  const { key } = await service.withKey({ role: 'agent', agent_id: 'ci' });
  const user = createUserHome({ STANDING_URL: service.url, STANDING_KEY: key });
  expect((await user.run('connect cursor --yes --agent-id other')).stderr).toContain(
    'bound to the agent ci',
  );
  await user.run('connect cursor --yes --skip-prompts routine');
  expect(user.json('.standing/client-cursor.json')).toMatchObject({
    agent_id: 'ci',
    key,
    skip_prompts: 'routine',
  });
  const { mcpServers } = user.json('.cursor/mcp.json');
  user.write('.cursor/mcp.json', { mcpServers: { ...mcpServers, mine: {} } });
  const unreachableEnv = { STANDING_URL: `http://127.0.0.1:${await findFreePort()}` };
  expect((await user.run('disconnect', unreachableEnv)).code).toBe(0);
  expect(user.json('.cursor/mcp.json')).toEqual({ mcpServers: { mine: {} } });
  expect(await getStatusCode(key)).toBe(200);
});

describe('after the package is deleted', () => {
  const missingPackage = {
    node: process.execPath,
    bin: "/gone/it's $HOME/standing.js",
    script: "/gone/it's $HOME/standing-hook.sh",
    plugin: '/gone/plugin.js',
    variables: {},
  };

  it.each(['claude', 'codex', 'gemini', 'copilot'])('the command for %s blocks', async (client) => {
    const { value } = buildEntries({ client, kind: 'hooks' }, missingPackage).find(({ path }) =>
      /^(PreToolUse|BeforeTool)$/i.test(path[1]),
    );
    const { code, stderr } = await spawnProcess('sh', ['-c', value.bash ?? value.hooks[0].command])
      .ended;
    expect(code).toBe(2);
    expect(stderr).toContain(missingPackage.script);
    expect(stderr).toContain('it is blocked');
  });

  it("OpenCode's stub blocks", async () => {
    const input = `${buildOpenCodeStub(missingPackage)}await (await Standing({}))['tool.execute.before']();`;
    const { stderr } = await spawnProcess(process.execPath, ['--input-type=module'], { input })
      .ended;
    expect(stderr).toMatch(/^Error: Standing could not decide/m);
  });
});
