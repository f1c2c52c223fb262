import { StandingClient } from '#client';
import { waitUntil } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startScriptedJev,
  startService,
} from '../../support/service.js';

let service;
let client;
beforeAll(async () => {
  service = await startService((await startScriptedJev()).env);
  client = new StandingClient({ url: service.url, key: service.adminKey });
});

const getVerdict = async (agent, fields) => formatVerdict(await service.decide(agent, fields));
const createDelegation = (caller, agent_id, bounds) =>
  caller.post('/v1/delegations', { agent_id, ...bounds });
const endDelegation = async (caller, { body }) =>
  (await caller.send('DELETE', `/v1/delegations/${body.event_id}`, {})).status;
const outsideLimits = 'deny outside_limits';

describe('a delegation', () => {
  it('limits tools, scopes and time for the whole subtree, through the CLI', async () => {
    await service.decide('cli');
    await service.cli('delegate', 'cli/a', '--tools', 'deploy', '--scopes', 'repo:*');
    expect(await getVerdict('cli/a/x', { scope: 'repo:shop' })).toBe('allow clear');
    expect(await getVerdict('cli/a/x', { scope: 'repo:shop', tool: 'mail' })).toBe(outsideLimits);
    const denied = await service.decide('cli/a/x');
    const { stdout } = await service.cli('explain', denied.decision_id);
    expect(stdout).toMatch(/Because of:\ndelegation to cli\/a by .*tools deploy; scopes repo:\*/);
    expect((await service.cli('agents', 'cli')).stdout).toContain('cli/a is bounded by');
    await service.cli('lift', /standing lift (\S+)/.exec(stdout)[1]);
    expect(await getVerdict('cli/a/x')).toBe('allow clear');
    await client.delegations.grant({ agent_id: 'cli', seconds: 1 });
    await waitUntil(async () => expect(await getVerdict('cli/b')).toBe(outsideLimits));
  });

  it('from a parent cannot end or widen one from a higher authority', async () => {
    const top = await service.withKey({ role: 'agent', agent_id: 'top' });
    const middle = await service.withKey({ role: 'agent', agent_id: 'top/mid' });
    const byPerson = await createDelegation(service, 'top/mid/leaf', { tools: ['read', 'deploy'] });
    const byTop = await createDelegation(top, 'top/mid/leaf', { tools: ['read', 'mail'] });
    const byMiddle = await createDelegation(middle, 'top/mid/leaf', { tools: ['*'] });
    expect(byMiddle).toMatchObject({ status: 201, body: { parent: 'top/mid' } });
    expect([await endDelegation(top, byPerson), await endDelegation(middle, byTop)]).toEqual([
      403, 403,
    ]);
    for (const tool of ['mail', 'deploy'])
      expect(await getVerdict('top/mid/leaf', { tool })).toBe(outsideLimits);
    for (const agent of ['top/mid', 'top', 'top/other']) {
      expect((await createDelegation(middle, agent, { tools: ['*'] })).status).toBe(403);
    }
    expect([
      await endDelegation(top, byMiddle),
      await endDelegation(service, byTop),
      await endDelegation(service, byTop),
    ]).toEqual([200, 200, 404]);
    expect(await getVerdict('top/mid/leaf')).toBe('allow clear');
  });

  it('from a scoped key has no effect outside its scopes', async () => {
    const bound = await service.withKey({ role: 'reviewer', scopes: ['shop'] });
    const everywhere = await createDelegation(service, 'scoped', { tools: ['read', 'deploy'] });
    expect((await createDelegation(bound, 'scoped', { scopes: ['sh*'] })).status).toBe(403);
    await createDelegation(bound, 'scoped', { tools: ['read', 'mail'] });
    expect(await endDelegation(bound, everywhere)).toBe(403);
    expect(await getVerdict('scoped', { scope: 'shop' })).toBe(outsideLimits);
    expect(await getVerdict('scoped', { scope: 'shop', tool: 'mail' })).toBe(outsideLimits);
    expect(await getVerdict('scoped', { scope: 'blog' })).toBe('allow clear');
    const other = await service.withKey({ role: 'reviewer', scopes: ['blog'] });
    expect((await other.get('/v1/agents/scoped')).body.delegations).toEqual([everywhere.body]);
  });

  it('is rejected with no limits or over the count limit, which is separate for people', async () => {
    const key = await service.withKey({ role: 'agent', agent_id: 'many' });
    expect((await createDelegation(key, 'many/a', {})).body.detail).toContain('at least one of');
    const replies = await Promise.all(
      Array.from({ length: 101 }, (_, n) => createDelegation(key, `many/${n}`, { seconds: 60 })),
    );
    expect(replies.filter(({ status }) => status !== 201)).toMatchObject([
      { status: 409, body: { detail: expect.stringContaining('limit of 100') } },
    ]);
    const { agent_id } = replies.find(({ status }) => status === 201).body;
    expect((await createDelegation(key, agent_id, { seconds: 5 })).status).toBe(201);
    expect((await createDelegation(service, 'many/a', { seconds: 60 })).status).toBe(201);
  });
});

it('searches agents, and pages sub-agents with their inherited revocation', async () => {
  for (const agent of ['Tree_1/a', 'Tree_1/a', 'Tree_1/a/x', 'Tree_1/ab', 'Tree_10/z', 'Treex1']) {
    await service.decide(agent, { scope: agent === 'Tree_1/ab' ? 'blog' : 'shop' });
  }
  const getAgentIds = (items) => items.map(({ agent_id }) => agent_id);
  expect(getAgentIds(await client.agents({ search: 'tree_' }))).toEqual(['Tree_1', 'Tree_10']);
  await service.override('Tree_1/a', 'revoke');
  expect(await client.delegations.subAgents('Tree_1')).toMatchObject([
    { agent_id: 'Tree_1/a', revoked: true },
    { agent_id: 'Tree_1/a/x', revoked: true },
    { agent_id: 'Tree_1/ab', revoked: false },
  ]);
  expect(await getVerdict('Tree_1/a/x')).toBe('deny revoked');
  const { body } = await service.get('/v1/agents/Tree_1/sub-agents?limit=1&cursor=Tree_1/a');
  expect([getAgentIds(body.items), body.next]).toEqual([['Tree_1/a/x'], 'Tree_1/a/x']);
  const bound = await service.withKey({ role: 'reviewer', scopes: ['bl*'] });
  expect(getAgentIds((await bound.get('/v1/agents/Tree_1/sub-agents')).body.items)).toEqual([
    'Tree_1/ab',
  ]);
});

it('records the supervisor of a restore', async () => {
  await service.decide('watched', { scores: breachScores });
  await service.cli(
    'override',
    'restore',
    'watched',
    '--reason',
    'Checked',
    '--supervisor',
    'on-call',
  );
  expect((await client.agent('watched')).supervisions).toMatchObject([{ supervisor: 'on-call' }]);
});

describe('a bulk override', () => {
  const applyBulkOverride = (action, filter, fields) =>
    client.delegations.overrideMany({ action, reason: 'Bad release', filter, ...fields });
  const formatItems = (items) =>
    items.map(({ agent_id, cause }) => [agent_id, cause].join(' ').trim());
  const wipe = { tool: 'Bash', input: { command: 'rm -rf ~' } };

  it('restores only breaches that match the filter and precede looked_at', async () => {
    for (const agent of ['b-plain', 'b-both', 'b-revoked', 'b-late', 'other']) {
      await service.decide(agent, { scores: breachScores });
    }
    await service.decide('b-both', wipe);
    await service.override('b-revoked', 'revoke');
    await service.override('b-person', 'suspend');
    const filter = { agent_prefix: 'b-', source: 'jev' };
    const dry = await applyBulkOverride('restore', filter, { dry_run: true });
    expect(await getVerdict('b-plain')).toBe('deny authorization_suspended');
    await service.decide('b-late', { scope: 'blog', scores: breachScores });

    const done = await applyBulkOverride('restore', filter, { looked_at: dry.looked_at });
    expect(done.changed).toEqual(dry.changed);
    expect(formatItems(done.changed)).toEqual(['b-both', 'b-late', 'b-plain', 'b-revoked']);
    expect(formatItems(done.skipped)).toEqual([
      'b-both not_matched',
      'b-late newer',
      'b-person by_person',
    ]);
    expect(await getVerdict('b-plain')).toBe('allow clear');
    expect(await getVerdict('b-revoked')).toBe('deny revoked');
    for (const agent of ['b-both', 'b-person', 'other']) {
      expect(await getVerdict(agent)).toBe('deny authorization_suspended');
    }
  });

  it("keeps a manual suspension when breaches exceed the state's limit", async () => {
    const reportCatastrophe = () =>
      service.post('/v1/evidence', { agent_id: 'flooded', kind: 'catastrophic', confidence: 1 });
    await reportCatastrophe();
    await service.override('flooded', 'suspend');
    await Promise.all(Array.from({ length: 60 }, reportCatastrophe));
    const done = await applyBulkOverride('restore', {
      agent_prefix: 'flooded',
      kind: 'catastrophic',
    });
    expect(formatItems(done.skipped)).toEqual(['flooded by_person', 'flooded not_matched']);
    expect(await getVerdict('flooded')).toBe('deny authorization_suspended');
  });

  it('filters by kind, model and time', async () => {
    const { decision_id } = await service.decide('filtered', { scores: breachScores });
    const { judgment, at } = (await client.explain(decision_id)).event;
    const formatTime = (ms) => new Date(at + ms).toISOString();
    const countMatches = async (filter) =>
      (
        await applyBulkOverride(
          'restore',
          { agent_prefix: 'filtered', ...filter },
          { dry_run: true },
        )
      ).changed.length;
    expect(
      await countMatches({
        kind: 'beyond_scope',
        model: judgment.model,
        since: formatTime(0),
        until: formatTime(0),
      }),
    ).toBe(1);
    for (const filter of [
      { kind: 'catastrophic' },
      { model: 'older' },
      { since: formatTime(1) },
      { until: formatTime(-1) },
      { scope: 'blog' },
    ]) {
      expect([filter, await countMatches(filter)]).toEqual([filter, 0]);
    }
  });

  it("suspends and restores over several pages, within the key's scopes", async () => {
    await Promise.all(
      Array.from({ length: 210 }, (_, n) => service.decide(`fleet-${n}`, { scope: 'shop' })),
    );
    await service.decide('fleet-0', { scope: 'blog' });
    const bound = await service.withKey({ role: 'reviewer', scopes: ['blog'] });
    const body = { action: 'suspend', reason: 'Leak', filter: { agent_prefix: 'fleet-' } };
    expect((await bound.post('/v1/overrides/bulk', body)).body.changed).toMatchObject([
      { agent_id: 'fleet-0', scope: 'blog' },
    ]);
    const args = ['--agent-prefix', 'fleet-', '--reason', 'Leak'];
    expect((await service.cli('bulk', 'suspend', ...args)).stdout).toMatch(
      /^Suspended: 210[^]*Skipped: 1/,
    );
    expect(await getVerdict('fleet-99', { scope: 'shop' })).toBe('deny authorization_suspended');
    expect((await service.cli('bulk', 'restore', '--kind', 'human', ...args)).stdout).toMatch(
      /^Restored: 211/,
    );
    expect(await client.agents({ search: 'fleet-', suspended: true })).toEqual([]);
  });

  it('rejects an empty filter, and filter fields that suspend does not support', async () => {
    await expect(applyBulkOverride('suspend', {})).rejects.toThrow('is empty');
    await expect(applyBulkOverride('suspend', { source: 'jev' })).rejects.toThrow(
      'only agent_prefix and scope',
    );
  });
});
