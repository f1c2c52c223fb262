import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory, runStanding } from '../../support/processes.js';
import { startService } from '../../support/service.js';

let service;
beforeAll(async () => void (service = await startService()));

/** A repository whose calls go through the real hook, unattended. No command is executed. */
function createRepository() {
  const cwd = createTempDirectory();
  mkdirSync(join(cwd, '.git'));
  const path = join(cwd, '.standing.yaml');
  const options = { cwd, env: { STANDING_HOME: service.home } };
  const origin = { session_id: randomUUID(), cwd, permission_mode: 'bypassPermissions' };
  const messages = [];
  const callTool = async (tool_name, tool_input = {}) => {
    const input = JSON.stringify({
      ...origin,
      hook_event_name: 'PreToolUse',
      tool_name,
      tool_input,
    });
    const answer = JSON.parse(
      (await runStanding(['hook', 'claude'], { ...options, input })).stdout || '{}',
    );
    messages.push(answer.systemMessage ?? '');
    return answer.hookSpecificOutput?.permissionDecision ?? 'runs';
  };
  return {
    path,
    messages,
    callTool,
    runCommand: (command) => callTool('Bash', { command }),
    writeProject: (sections) =>
      writeFileSync(path, typeof sections === 'string' ? sections : JSON.stringify(sections)),
    runCli: async (...args) => (await runStanding(['project', ...args], options)).stdout,
  };
}

const noLint = {
  id: 'no-lint',
  tools: ['Bash'],
  when: "input.command.contains('lint')",
  effect: 'deny',
};

it('tightens at once, in that repository only, and loosens only once accepted', async () => {
  const [repository, other] = [createRepository(), createRepository()];
  const { runCommand, writeProject, messages, runCli } = repository;
  writeProject({ guard: { protect: { write: ['migrations'] } }, rules: [noLint] });
  expect([await runCommand('npm run lint'), await runCommand('touch migrations/a.sql')]).toEqual([
    'deny',
    'ask',
  ]);
  expect(await other.runCommand('npm run lint')).toBe('runs');

  writeProject({ rules: [{ ...noLint, shadow: true }] });
  expect([await runCommand('npm run lint'), await runCommand('ls')]).toEqual(['deny', 'runs']);
  expect(messages.slice(-2)).toEqual([expect.stringContaining('standing project accept'), '']);
  rmSync(repository.path);
  expect(await runCommand('npm run lint')).toBe('deny');
  expect(await runCli()).toMatch(
    /- the rule no-lint \(deny[^]*- the write protection of migrations/,
  );
  await runCli('accept');
  expect(await runCommand('npm run lint')).toBe('runs');
  expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
});

it('applies a rule that allows only while the accepted file has it', async () => {
  const { callTool, writeProject, runCli } = createRepository();
  const refund = (amount) => callTool('mcp__shop__create_refund', { amount });
  const buildRules = (limit) => ({
    rules: [
      { id: 'small', tools: ['mcp__shop__*'], when: `input.amount <= ${limit}`, effect: 'allow' },
    ],
  });
  writeProject(buildRules(10));
  expect(await refund(1)).toBe('ask');
  await runCli('accept');
  expect(await refund(2)).toBe('runs');
  writeProject(buildRules(1_000));
  expect([await refund(3), await refund(500)]).toEqual(['ask', 'ask']);
  writeProject(`# A comment changes nothing.\n${JSON.stringify(buildRules(10))}`);
  expect(await refund(4)).toBe('runs');
});

it('keeps the last valid file, and names the line of an invalid one', async () => {
  const { runCommand, writeProject, messages } = createRepository();
  writeProject({ rules: [noLint] });
  await runCommand('ls');
  writeProject('rules:\n  - id: typo\n    when: inptu.command == 1\n    effect: deny\n');
  expect(await runCommand('npm run lint')).toBe('deny');
  expect(messages.at(-1)).toMatch(
    /last valid version stays in force.\n.*\.standing\.yaml:3: .*inptu/,
  );
});

it('counts the calls of its repository, including those before the file', async () => {
  const [{ runCommand, writeProject }, other] = [createRepository(), createRepository()];
  await runCommand('ls');
  writeProject({
    history: { calls: { tools: ['Bash'], per: 'agent', seconds: 600 } },
    rules: [{ id: 'rate', when: 'history.calls.count >= 3', effect: 'deny' }],
  });
  const verdicts = [await runCommand('ls'), await other.runCommand('ls')];
  verdicts.push(await runCommand('ls'), await runCommand('ls'));
  expect(verdicts).toEqual(['runs', 'runs', 'runs', 'deny']);
});

it("asks before the agent's changes of the file, and denies its acceptance", async () => {
  const { callTool, runCommand, path } = createRepository();
  expect(await runCommand('cat .standing.yaml && standing project')).toBe('runs');
  expect(await callTool('Write', { file_path: path, content: 'rules: []' })).toBe('ask');
  expect(await runCommand('git rm .standing.yaml')).toBe('ask');
  expect(await runCommand('standing project accept')).toBe('deny');
});

it('reads no file for a caller on the port, and applies what a reviewer accepts for the scope', async () => {
  const { path, writeProject } = createRepository();
  writeProject({ rules: [noLint] });
  const call = {
    tool: 'Bash',
    input: { command: 'npm run lint' },
    scope: 'fleet',
    cwd: join(path, '..'),
  };
  expect((await service.decide('remote', call)).decision).toBe('allow');
  const request = { scope: 'fleet', source: JSON.stringify({ rules: [noLint] }) };
  const agent = await service.withKey({ role: 'agent', agent_id: 'remote' });
  expect((await agent.post('/v1/projects/accept', request)).status).toBe(403);
  await service.post('/v1/projects/accept', request);
  expect(await service.decide('remote', call)).toMatchObject({
    decision: 'deny',
    rules: ['no-lint'],
  });
});
