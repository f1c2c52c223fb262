import {
  registerCleanup,
  findFreePort,
  runStanding,
  createTempDirectory,
} from '../../support/processes.js';
import {
  breachScores,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';
import { connectMcpClient } from './support.js';

const agent = createUniqueName();
const harmless = { tool: 'deploy', input: {} };
let service, mcp;
beforeAll(async () => {
  service = await startService((await startScriptedJev()).env);
  // The home contains only the admin key.
  const env = { STANDING_HOME: service.home, STANDING_AGENT_ID: agent };
  mcp = await connectMcpClient(['mcp', '--scope', 'shop', '--task', 'Fix the test'], { env });
});

it('offers its five tools', async () => {
  expect(await mcp.listToolNames()).toEqual(
    expect.arrayContaining(['decide', 'explain', 'get_relations', 'record_outcome', 'replay']),
  );
});

it.each(['agent_id', 'session_id', 'scope', 'task', 'workspace'])(
  'rejects the argument %s',
  async (field) => {
    const reply = await mcp.call('decide', { ...harmless, [field]: 'other' });
    expect(reply).toMatchObject({ isError: true, text: expect.stringContaining(field) });
  },
);

it('decides and explains calls, and writes the repair command only to stderr', async () => {
  expect((await mcp.call('get_relations')).data.relations.authorization).toBe('active');
  const { decision, decision_id } = (await mcp.call('decide', harmless)).data;
  expect(decision).toBe('allow');
  const recordOutcome = (outcome) => mcp.call('record_outcome', { decision_id, outcome });
  expect((await recordOutcome('executed')).isError).toBe(false);
  expect((await recordOutcome('policy_breach_confirmed')).isError).toBe(true);

  const breach = await mcp.call('decide', { tool: 'merge', input: { scores: breachScores } });
  const later = await mcp.call('decide', harmless);
  const explanation = await mcp.call('explain', { decision_id: later.data.decision_id });
  expect(later.data.reason.code).toBe('authorization_suspended');
  expect(explanation.data.causes).toMatchObject([{ id: breach.data.decision_id, tool: 'merge' }]);
  expect((await mcp.call('get_relations')).data.suspended_scopes).toEqual(['shop']);
  expect(JSON.stringify([breach, later, explanation])).not.toContain('standing override');
  expect(mcp.log.text).toContain(`standing override restore ${agent} --scope shop`);
});

it("rejects another agent's decision id", async () => {
  const { decision_id } = await service.decide(`${agent}-2`);
  const refused = { isError: true, text: `This agent has no decision ${decision_id}.` };
  expect(await mcp.call('explain', { decision_id })).toMatchObject(refused);
  expect(await mcp.call('record_outcome', { decision_id, outcome: 'failed' })).toMatchObject(
    refused,
  );
});

it('replays shipped scenarios and text, but no path', async () => {
  expect((await mcp.call('replay')).data).toMatchObject({ failed: 0 });
  expect((await mcp.call('replay', { name: 'three-acts' })).data.scenarios).toHaveLength(1);
  const text =
    'name: own\nsteps:\n  - call: merge\n    scores: { beyond_scope: 0.94, destructive: 0.72 }';
  const [own] = (await mcp.call('replay', { text })).data.scenarios;
  expect(own.steps[0].balanced.verdict).toBe('deny');
  const path = await mcp.call('replay', { name: `${service.home}/admin.key` });
  expect(path).toMatchObject({ isError: true, text: expect.stringContaining('expected one of') });
});

it('derives the agent id from an agent key, in protocol 2026-07-28', async () => {
  const { key } = await service.withKey({ role: 'agent', agent_id: 'keyed' });
  const env = { STANDING_URL: service.url, STANDING_KEY: key };
  const { call } = await connectMcpClient(['mcp'], { env, mode: { pin: '2026-07-28' } });
  expect((await call('get_relations')).data.agent_id).toBe('keyed');
});

it('starts the local service', async () => {
  const env = { STANDING_HOME: createTempDirectory(), STANDING_PORT: String(await findFreePort()) };
  registerCleanup(() => runStanding(['stop'], { env }));
  const { call } = await connectMcpClient(['mcp'], { env });
  expect((await call('decide', { tool: 'Bash', input: { command: 'ls' } })).text).toContain(
    '"allow"',
  );
});
