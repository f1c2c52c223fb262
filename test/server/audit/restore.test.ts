import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory, runStanding } from '../../support/processes.js';
import { createTestClient, formatVerdict, startService } from '../../support/service.js';

const home = createTempDirectory();
const file = join(createTempDirectory(), 'standing.backup');
const env = { STANDING_HOME: home };
const restoreBackup = (...options) =>
  runStanding(['restore', file, '--replace', ...options], { env });

it('keeps the revocations, suspensions and admin key that are newer than the backup', async () => {
  const original = await startService(env);
  const kept = await original.withKey({ role: 'gateway' });
  const revoked = await original.withKey({ role: 'gateway' });
  for (const agent of ['revoked', 'parent', 'suspended']) await original.decide(agent);
  await original.override('earlier', 'revoke');
  await original.cli('backup', file);
  await original.send('DELETE', `/v1/keys/${revoked.id}`, {});
  for (const agent of ['revoked', 'parent/child', 'new']) await original.override(agent, 'revoke');
  for (let count = 0; count < 2; count++) await original.override('suspended', 'suspend');
  await original.stop();
  writeFileSync(join(home, 'admin.key'), 'a-rotated-admin-key-of-sufficient-length');

  const { kept_admin_key, reapplied } = JSON.parse((await restoreBackup('--json')).stdout);
  expect(kept_admin_key).toBe(true);
  expect(reapplied.keys).toEqual([{ id: revoked.id, name: 'test' }]);
  expect(reapplied.agents.map(({ action, agent_id }) => `${action} ${agent_id}`).sort()).toEqual([
    'revoke new',
    'revoke parent/child',
    'revoke revoked',
    'suspend suspended',
  ]);

  const restored = await startService(env);
  const getStatus = async (key) => (await createTestClient(restored.url, key).call('other')).status;
  expect(await Promise.all([kept.key, revoked.key, original.adminKey].map(getStatus))).toEqual([
    200, 401, 401,
  ]);
  const agents = ['earlier', 'revoked', 'parent/child', 'new', 'suspended', 'parent'];
  const call = { tool: 'Bash', input: { command: 'ls' } };
  const decisions = await Promise.all(agents.map((agent) => restored.decide(agent, call)));
  expect(decisions.map(formatVerdict)).toEqual([
    ...Array(4).fill('deny revoked'),
    'deny authorization_suspended',
    expect.stringMatching(/^allow /),
  ]);
  expect((await restored.get('/v1/audit/verify')).body).toMatchObject({ whole: true, faults: [] });
  await restored.stop();
});

it('refuses to replace an unreadable database, and warns once it is moved away', async () => {
  const data = join(home, 'postgres', 'data');
  const controlPath = join(data, 'global', 'pg_control');
  writeFileSync(controlPath, 'damaged');
  expect(await restoreBackup()).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Cannot read the revocations.*move .*data away/s),
  });
  expect(readFileSync(controlPath, 'utf8')).toBe('damaged');
  renameSync(data, `${data}.damaged`);
  expect(await restoreBackup()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('revoked or suspended after the backup are valid again'),
  });
});
