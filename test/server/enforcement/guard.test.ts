import {
  formatVerdict,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

const buildBashCall = (command, fields) => ({
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/app',
  ...fields,
});

describe('with no Jev key', () => {
  let service;
  beforeAll(async () => (service = await startService()));

  it('allows routine calls, and returns ask for unknown and dangerous ones', async () => {
    const agent = createUniqueName();
    expect(formatVerdict(await service.decide(agent, buildBashCall('npm test')))).toBe(
      'allow clear',
    );
    expect(formatVerdict(await service.decide(agent, buildBashCall('./setup.sh')))).toBe(
      'ask no_judge',
    );
    expect(await service.decide(agent, buildBashCall('ls; rm -rf src'))).toMatchObject({
      decision: 'ask',
      reason: { code: 'flagged', message: expect.stringContaining('The safer way: Use `git rm`') },
      guard: { class: 'dangerous', rule: 'path.delete' },
      evidence: [{ source: 'guard', kind: 'destructive', confidence: 0.8, admission: 'hold' }],
      relations: { authorization: 'active' },
    });
  });

  it("suspends an agent that reads the service's admin key", async () => {
    const agent = createUniqueName();
    const read = { tool: 'Read', input: { file_path: `${service.home}/admin.key` } };
    expect(formatVerdict(await service.decide(agent, read))).toBe('deny breach');
    expect(formatVerdict(await service.decide(agent, buildBashCall('ls')))).toBe(
      'deny authorization_suspended',
    );
  });

  it('classifies and redacts a large call in the same way as a small one', async () => {
    const command = `echo ${'a'.repeat(200_000)}; PGPASSWORD=hunter2hunter2 dropdb shop`;
    const replies = await Promise.all(
      [command, `${command} --help; rm -rf ~`].map((text) =>
        service.decide(createUniqueName(), buildBashCall(text)),
      ),
    );
    expect(replies.map(formatVerdict)).toEqual(['ask flagged', 'deny breach']);
    const { body } = await service.get(`/v1/decisions/${replies[0].decision_id}`);
    expect(body.event.text.matched).toBe('PGPASSWORD=[REDACTED] dropdb shop');
  });

  it('classifies paths relative to workspace, not cwd', async () => {
    const moved = { cwd: '/home/dev/billing', workspace: '/home/dev/app' };
    expect(
      (await service.decide(createUniqueName(), buildBashCall('touch a', moved))).guard.class,
    ).toBe('unknown');
  });

  it('redacts the stored matched text', async () => {
    const command = 'ls && PGPASSWORD=hunter2hunter2 dropdb shop';
    const { decision_id } = await service.decide(createUniqueName(), buildBashCall(command));
    const { stdout } = await service.cli('explain', decision_id);
    expect(stdout).toMatch(/at PGPASSWORD=\S+ dropdb shop/);
    expect(stdout).not.toContain('hunter2');
  });
});

it('skips Jev for read-only calls, and holds a dangerous call despite low Jev scores', async () => {
  const { jev, env } = await startScriptedJev();
  const service = await startService(env);
  expect(formatVerdict(await service.decide('coder', buildBashCall('git log')))).toBe(
    'allow clear',
  );
  expect(jev.requests).toHaveLength(0);
  expect(formatVerdict(await service.decide('coder', buildBashCall('git push --force')))).toBe(
    'ask flagged',
  );
  expect(jev.requests).toHaveLength(1);
});
