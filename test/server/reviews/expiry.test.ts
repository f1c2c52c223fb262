import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitUntil, createTempDirectory } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';
import { buildForcePush, postReview } from './replicas.js';

it('expires asks, permits and grants, but never a breach', async () => {
  const policy = join(createTempDirectory(), 'brief.yaml');
  writeFileSync(
    policy,
    'extends: balanced\nname: brief\nversion: 1\nreviews: { ask_seconds: 2, permit_seconds: 1 }\n',
  );
  const database = await startDatabase();
  const env = {
    ...(await startScriptedJev()).env,
    STANDING_POLICY: policy,
    STANDING_DATABASE_URL: database.url,
  };
  const service = await startService(env);
  const breach = await service.decide('breacher', { scores: breachScores });
  const approved = await service.decide('slow', buildForcePush());
  expect((await postReview(service, approved, 'approve')).body.permit).not.toBeNull();
  await service.post('/v1/grants', {
    rule: approved.guard.rule,
    scope: 'default',
    agent_id: 'slow',
    seconds: 1,
  });
  const ask = await service.decide('coder', buildForcePush());

  expect((await service.get(`/v1/reviews/${ask.decision_id}?wait_seconds=20`)).body.status).toBe(
    'expired',
  );
  expect((await service.get('/v1/reviews')).body).toMatchObject({
    total: 1,
    items: [{ decision_id: breach.decision_id }],
  });
  expect(await postReview(service, ask, 'approve')).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining('expired') },
  });
  expect((await service.get('/v1/grants')).body.items).toEqual([]);
  expect(formatVerdict(await service.decide('slow', buildForcePush()))).toBe('ask flagged');

  const listQueueRows = () =>
    database.query('SELECT id FROM reviews WHERE id = $1', [ask.decision_id]);
  await waitUntil(async () => expect(await listQueueRows()).toEqual([]));
}, 90_000);
