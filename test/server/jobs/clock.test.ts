import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createTempDirectory, waitUntil } from '../../support/processes.js';
import { formatVerdict, startDatabase, startService } from '../../support/service.js';

const minuteMs = 60_000;

it('permits, delegations and grants expire after the clock jumps forward a day and back', async () => {
  const offsetFile = join(createTempDirectory(), 'offset');
  const setClockOffset = (offsetMs) => {
    writeFileSync(`${offsetFile}.new`, String(offsetMs));
    renameSync(`${offsetFile}.new`, offsetFile);
  };
  setClockOffset(0);
  const database = await startDatabase();
  const service = await startService({
    STANDING_DATABASE_URL: database.url,
    NODE_OPTIONS: `--import=${pathToFileURL(join(__dirname, 'clock-offset.js'))}`,
    CLOCK_OFFSET_FILE: offsetFile,
  });
  const decideCommand = (agent, command, scope = 'default') =>
    service.decide(agent, { tool: 'Bash', input: { command }, cwd: '/srv/shop', scope });
  const forcePush = 'git push --force';
  const listVerdicts = async () =>
    [
      await decideCommand('idle', 'ls'),
      await decideCommand('coder/child', 'ls'),
      await decideCommand('granted', forcePush, 'granted'),
    ].map(formatVerdict);

  setClockOffset(24 * 60 * minuteMs);
  const { guard } = await decideCommand('coder', forcePush);
  await service.post('/v1/delegations', { agent_id: 'idle', seconds: 600 });
  await service.post('/v1/grants', { rule: guard.rule, scope: 'granted', seconds: 600 });
  // Only a sweep runs this job, so one has seen the later time.
  await decideCommand('repaired', 'ls');
  await service.override('repaired', 'restore', { supervision_seconds: 1 });
  await waitUntil(async () => expect((await service.events('repaired')).at(-1).type).toBe('lapse'));

  setClockOffset(0);
  await waitUntil(async () =>
    expect(await database.query('SELECT id FROM agents WHERE at > $1', [Date.now()])).toEqual([]),
  );
  const { decision_id } = await decideCommand('coder', forcePush);
  await service.post(`/v1/reviews/${decision_id}`, { verdict: 'approve' });
  await service.post('/v1/delegations', { agent_id: 'coder/child', seconds: 600 });
  expect(await listVerdicts()).toEqual(['allow clear', 'allow clear', 'allow granted']);

  setClockOffset(11 * minuteMs);
  expect(await listVerdicts()).toEqual([
    'deny outside_limits',
    'deny outside_limits',
    'ask flagged',
  ]);
  expect(formatVerdict(await decideCommand('coder', forcePush))).toBe('ask flagged');
  expect((await service.get('/v1/audit/verify')).body.faults).toEqual([]);
  const backtest = await service.cli('backtest', 'balanced', '--json');
  expect(JSON.parse(backtest.stdout).decisions).toMatchObject({ changed: 0 });
}, 90_000);
