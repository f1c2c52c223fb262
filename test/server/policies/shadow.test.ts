import { createUserHome } from '../../libs/integrations/connect/user-home.js';
import { findFreePort } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startScriptedJev,
  startService,
} from '../../support/service.js';
import { buildBashCall, createPoliciesClient } from './support.js';

let service;
beforeAll(async () => {
  service = await startService({
    ...(await startScriptedJev()).env,
    STANDING_PORT: String(await findFreePort()),
  });
});

it('allows calls in a shadowed scope, and reports the verdicts that it suppressed', async () => {
  expect((await service.cli('shadow', 'on', '--scope', 'trial:*')).stdout).toMatch(
    /\(all\) +trial:\*/,
  );
  await service.decide('coder', { scope: 'trial:a' });
  await service.decide('coder', buildBashCall('git push --force', { scope: 'trial:a' }));
  const breach = await service.decide('coder', { scope: 'trial:b', scores: breachScores });
  expect(breach).toMatchObject({
    decision: 'allow',
    shadow: { decision: 'deny', reason: 'breach' },
    relations: { trust: 'active', authorization: 'active' },
  });
  const retried = { scope: 'trial:b', call_id: 'once' };
  await Promise.all(
    [retried, retried, { scope: 'trial:b' }].map((call) => service.decide('coder/child', call)),
  );

  const { shadow } = JSON.parse((await service.cli('status', '--json')).stdout);
  expect(shadow.stopped).toEqual([
    { decision: 'deny', reason: 'authorization_suspended', calls: 2 },
    { decision: 'deny', reason: 'breach', calls: 1 },
    { decision: 'ask', reason: 'flagged', calls: 1 },
  ]);
  expect((await service.cli('status')).stdout).toMatch(
    /last 7 days: 4[^]*ask \(flagged\) Bash git push --force/,
  );
  const page = await createPoliciesClient(service).shadowStops({ scope: 'trial:b', limit: 2 });
  const rest = await createPoliciesClient(service).shadowStops({
    scope: 'trial:b',
    cursor: page.next,
  });
  expect(rest).toMatchObject({ items: [{ decision_id: breach.decision_id }], next: null });
});

it("filters the summary by the key's agent and scopes, and lets only an admin set targets", async () => {
  const getShadowSummary = async (request) =>
    (await (await service.withKey(request)).get('/v1/status')).body.shadow;
  expect(await getShadowSummary({ role: 'reviewer', scopes: ['trial:a*'] })).toMatchObject({
    targets: 1,
    stopped: [{ reason: 'flagged' }],
    newest: [{ scope: 'trial:a' }],
  });
  expect(await getShadowSummary({ role: 'reviewer', scopes: ['live'] })).toMatchObject({
    targets: 0,
    stopped: [],
    newest: [],
  });
  expect(await getShadowSummary({ role: 'agent', agent_id: 'coder/child' })).toMatchObject({
    stopped: [{ calls: 2 }],
  });
  const reviewer = await service.withKey({ role: 'reviewer' });
  expect((await reviewer.post('/v1/shadow', { on: true, scope: '*' })).status).toBe(403);
  expect((await service.post('/v1/shadow', { on: true })).status).toBe(400);
});

it('does not apply to a catastrophic call or to an agent suspended in another scope', async () => {
  expect(
    formatVerdict(await service.decide('wiper', buildBashCall('rm -rf /', { scope: 'trial:a' }))),
  ).toBe('deny breach');
  expect((await service.decide('wiper', { scope: 'trial:b' })).shadow).toBeUndefined();
});

it('exits 1 for an unknown target, and removes all targets with --all', async () => {
  expect(await service.cli('shadow', 'off', '--scope', 'trial:a')).toMatchObject({ code: 1 });
  expect((await service.cli('shadow', 'off', '--all')).stdout).toContain('off everywhere');
  expect(formatVerdict(await service.decide('coder', { scope: 'trial:b' }))).toBe('allow clear');
  expect(
    formatVerdict(await service.decide('coder', { scope: 'trial:b', scores: breachScores })),
  ).toBe('deny breach');
});

it.each(['disconnect', 'connect claude --yes --jev --no-shadow'])(
  'is enabled by connect, and disabled by %s',
  async (disableCommand) => {
    const user = createUserHome({
      STANDING_HOME: service.home,
      STANDING_PORT: new URL(service.url).port,
    });
    const { stdout } = await user.run('connect claude --yes --jev --shadow --agent-id newcomer');
    expect(stdout).toContain('standing shadow off --agent newcomer');
    expect(await createPoliciesClient(service).shadows()).toEqual([
      { agent_id: 'newcomer', scope: null },
    ]);
    expect(await user.run(disableCommand)).toMatchObject({ code: 0 });
    expect(await createPoliciesClient(service).shadows()).toEqual([]);
  },
);
