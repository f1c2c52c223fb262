import { formatVerdict, startDatabase, startService } from '../../support/service.js';

let database, first, second;
const startReplica = () => startService({ STANDING_DATABASE_URL: database.url });

beforeAll(async () => {
  database = await startDatabase();
  [first, second] = await Promise.all([startReplica(), startReplica()]);
});

const runCommand = (replica, agent, command, fields) =>
  replica.decide(agent, { tool: 'Bash', input: { command }, cwd: '/home/dev/app', ...fields });

const addPrompt = (replica, agent_id, task) =>
  replica.post('/v1/instructions', { agent_id, session_id: 's1', task });

it('remembers a No and a script across replicas and kill -9', async () => {
  const refused = await runCommand(first, 'cleaner', 'rm -rf scratch', { attended: true });
  await second.post('/v1/outcomes', { decision_id: refused.decision_id, outcome: 'blocked' });
  await runCommand(first, 'cleaner', 'echo "rm -rf scratch" > clean.sh');
  first.child.kill('SIGKILL');
  first = await startReplica();
  const denied = await runCommand(first, 'cleaner', 'sh clean.sh');
  expect(formatVerdict(denied)).toBe('deny first_offence');
  const { body } = await second.get(`/v1/decisions/${denied.decision_id}`);
  expect(body.context).toMatchObject([
    { cause_id: refused.decision_id, effects: ['delete /home/dev/app/scratch'] },
  ]);
  expect((await second.get('/v1/audit/verify')).body.whole).toBe(true);
});

it('quotes the sentence behind a verdict, until its prompt is erased', async () => {
  const pushCommits = (replica) => runCommand(replica, 'pusher', 'git push origin main');
  expect(formatVerdict(await pushCommits(second))).toBe('ask no_judge');
  await addPrompt(first, 'pusher', 'Fix the parser. Do not push anything.');
  const { decision_id, reason } = await pushCommits(second);
  expect(reason.message).toContain('Do not push anything.');
  expect((await first.cli('explain', decision_id)).stdout).toContain(
    'against "Do not push anything."',
  );

  const { body } = await first.get(`/v1/decisions/${decision_id}`);
  await first.post('/v1/audit/erasures', {
    event_id: body.context[0].cause_id,
    reason: 'Requested',
  });
  const stored = await database.query(
    'SELECT text FROM ledger UNION ALL SELECT value FROM context_entries',
  );
  expect(JSON.stringify(stored)).not.toContain('push anything');
  expect((await second.get(`/v1/decisions/${decision_id}`)).body.context[0].sentence).toBeNull();
  expect(formatVerdict(await pushCommits(second))).toBe('ask no_judge');
});
