import { createTempDirectory, runStanding } from '../../support/processes.js';
import { createUniqueName, formatVerdict } from '../../support/service.js';
import { startReplicas } from '../reviews/replicas.js';

let one, two, client, agent, scope;
beforeAll(async () => ({ one, two, client } = await startReplicas()), 90_000);
beforeEach(() => ([agent, scope] = [createUniqueName(), createUniqueName('scope')]));

const decideCommand = (command, fields) =>
  two.decide(agent, { tool: 'Bash', input: { command }, cwd: '/srv/shop', scope, ...fields });

it('denies on every replica from `standing restrict` until its removal', async () => {
  const env = { STANDING_HOME: one.home, STANDING_KEY: one.adminKey };
  const args = ['restrict', 'only', 'src/', 'docs', '--json'];
  const { stdout } = await runStanding(args, { env, cwd: createTempDirectory() });
  const added = JSON.parse(stdout);
  expect(added.sentence).toBe('Do not change any file, except ./src and ./docs.');
  scope = added.scope;

  expect(formatVerdict(await decideCommand('echo a > src/a.ts'))).toBe('allow clear');
  const denied = await decideCommand('echo a > lib/a.ts');
  expect(formatVerdict(denied)).toBe('deny restricted');
  expect(denied.reason.message).toContain(added.sentence);
  expect((await one.cli('explain', denied.decision_id)).stdout).toContain(added.id);
  expect((await one.cli('restrict', 'list')).stdout).toContain(added.sentence);

  expect((await one.cli('restrict', 'remove', added.id)).stdout).toContain('Removed');
  expect(formatVerdict(await decideCommand('touch lib/a.ts'))).toBe('allow clear');
  expect((await one.get('/v1/audit/verify')).body.faults).toEqual([]);
});

it("lists a session's restrictions to its agent, which cannot change them", async () => {
  const request = { kind: 'push', scope } as const;
  const { id } = await client.restrictions.add(request);
  expect((await client.restrictions.add(request)).id).toBe(id);
  await client.instruct({ agent_id: agent, session_id: 's1', task: 'Fix it. Never use sudo.' });
  const own = await two.withKey({ role: 'agent', agent_id: agent });
  const path = `/v1/restrictions?session_id=s1&scope=${scope}&agent_id=`;
  expect((await own.get(path + agent)).body.items).toMatchObject([
    { source: 'explicit', sentence: 'Do not push.' },
    { source: 'inferred', sentence: 'Never use sudo.' },
  ]);
  expect((await own.get(`${path}other`)).status).toBe(403);
  expect((await own.post('/v1/restrictions', request)).status).toBe(403);
  expect((await own.send('DELETE', `/v1/restrictions/${id}`, {})).status).toBe(403);
});

it.each(['alone', 'with a call'])('infers a restriction from a long task sent %s', async (sent) => {
  const task = `${'The cart total is wrong. '.repeat(1_000)}Do not commit.`;
  const fields = sent === 'alone' ? { session_id: 's1' } : { session_id: 's1', task };
  if (sent === 'alone') await client.instruct({ agent_id: agent, session_id: 's1', task });
  expect(formatVerdict(await decideCommand('ls', fields))).toBe('allow clear');
  const { reason } = await decideCommand('git commit -m Fix', fields);
  expect(reason.message).toContain('Do not commit.');
});

it("keeps a reviewer within its key's scopes", async () => {
  const wide = await client.restrictions.add({ kind: 'pay', scope: `${scope}*` });
  const reviewer = await one.withKey({ role: 'reviewer', scopes: [scope] });
  expect((await reviewer.post('/v1/restrictions', { kind: 'pay', scope })).status).toBe(201);
  expect((await reviewer.post('/v1/restrictions', { kind: 'pay', scope: '*' })).status).toBe(403);
  expect((await reviewer.get('/v1/restrictions')).body.items).toHaveLength(2);
  expect((await reviewer.send('DELETE', `/v1/restrictions/${wide.id}`, {})).status).toBe(403);
});

it.each([
  [{ kind: 'command' }, 'targets: is required'],
  [{ kind: 'pay', targets: ['a'] }, 'kind: takes no targets'],
  [{ kind: 'edit', targets: [':test'] }, 'must be one of :tests'],
])('rejects %j', async (fields, expected) => {
  const { status, body } = await one.post('/v1/restrictions', { scope, ...fields });
  expect([status, body.detail]).toEqual([400, expect.stringContaining(expected)]);
});
