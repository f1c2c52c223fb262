import { waitUntil } from '../../support/processes.js';
import {
  createUniqueName,
  formatVerdict,
  startDatabase,
  startService,
} from '../../support/service.js';

let service, reviewer, boundReviewer, agent;

beforeAll(async () => {
  service = await startService({ STANDING_DATABASE_URL: (await startDatabase()).url });
  reviewer = await service.withKey({ role: 'reviewer' });
  boundReviewer = await service.withKey({ role: 'reviewer', scopes: ['default', 'shop:*'] });
});
beforeEach(() => (agent = createUniqueName()));

const getVerdict = async (fields) =>
  formatVerdict(await service.decide(agent, { tool: 'Bash', input: { command: 'ls' }, ...fields }));

describe('a restore', () => {
  it.each([
    ["a reviewer keeps an admin's", () => [reviewer, service], /only an admin key lifts/],
    ["a bound reviewer keeps a reviewer's", () => [boundReviewer, reviewer], /binds every scope/],
  ])('by %s revocation', async (_, getCallers, detail) => {
    const [restorer, revoker] = getCallers();
    await getVerdict();
    const suspension = (await service.override(agent, 'suspend')).body;
    const revocation = (await revoker.override(agent, 'revoke')).body;
    expect((await restorer.override(agent, 'restore')).body).toMatchObject({
      closed: [suspension.id],
      kept: [revocation.id],
    });
    expect(await restorer.override(agent, 'restore')).toMatchObject({
      status: 403,
      body: { detail: expect.stringMatching(detail) },
    });
    expect(await getVerdict()).toBe('deny revoked');
    expect((await revoker.override(agent, 'restore')).body.closed).toEqual([revocation.id]);
    expect(await getVerdict()).toBe('allow clear');
  });

  it('reports the revocation that it lifts', async () => {
    await getVerdict();
    await service.override(agent, 'revoke');
    const { stdout } = await service.cli('override', 'restore', agent, '--reason', 'Checked');
    expect(stdout).toContain(`It lifted the revocation of ${agent}.`);
    await waitUntil(async () =>
      expect((await service.get('/v1/notices?cursor=0-0')).body.items).toContainEqual(
        expect.objectContaining({ type: 'reinstated', summary: `${agent} is no longer revoked` }),
      ),
    );
    expect((await service.get('/v1/audit/verify')).body.faults).toEqual([]);
  });
});

describe('a bound reviewer', () => {
  it.each([
    ['suspend', {}],
    ['restore', {}],
    ['narrow', { tools: [] }],
  ])('cannot %s an agent that has made no call in its scopes', async (action, fields) => {
    await getVerdict({ scope: 'blog' });
    const reply = await boundReviewer.override(agent, action, { scope: 'shop:api', ...fields });
    expect(reply.status).toBe(403);
    expect(reply.body.detail).toContain(`${agent} has made no call in default, shop:*`);
    expect((await service.get(`/v1/agents/${agent}`)).body.trust).toBe('active');
  });

  it("cannot suspend an agent before that agent's first call", async () => {
    expect((await boundReviewer.override(agent, 'suspend')).status).toBe(403);
  });

  it('suspends an agent that has made a call in its scopes', async () => {
    await getVerdict({ scope: 'shop:api' });
    await boundReviewer.override(`${agent}/child`, 'suspend', { scope: 'shop:api' });
    expect(await getVerdict({ scope: 'shop:api' })).toBe('deny authorization_suspended');
  });
});
