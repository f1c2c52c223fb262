import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { StandingClient } from '#client';
import { runStanding, createTempDirectory } from '../../support/processes.js';
import { startDatabase, startService } from '../../support/service.js';

let service, database, ledger, midpointTime, scoped;
const directory = createTempDirectory();
const longNote = 'long '.repeat(10_000);

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({ STANDING_DATABASE_URL: database.url });
  ({ ledger } = new StandingClient({ url: service.url, key: service.adminKey }));
  scoped = await service.withKey({ role: 'reviewer', scopes: ['shop'] });
  await service.decide('ann', { scope: 'shop', input: { note: longNote } });
  await service.decide('ann/sub', { scope: 'blog' });
  await service.override('=bob', 'suspend', { scope: 'shop' });
  await sleep(5);
  midpointTime = new Date().toISOString();
  await service.decide('=bob', { scope: 'shop', tool: '@tool' });
});

describe('the list of events', () => {
  const listAgentIds = async (query) => {
    const found = [];
    let cursor;
    do {
      const page = await ledger.events({ ...query, limit: 1, cursor });
      found.push(...page.items.map(({ agent_id }) => agent_id));
      cursor = page.next;
    } while (cursor);
    return found;
  };

  it.each([
    [{}, ['=bob', '=bob', 'ann/sub', 'ann', '.']],
    [{ agent_id: 'ann' }, ['ann/sub', 'ann']],
    [{ agent_id: 'ann/sub' }, ['ann/sub']],
    [{ scope: 'bl*' }, ['ann/sub']],
    [{ type: 'override' }, ['=bob']],
    [{ verdict: 'ask', scope: 'shop' }, ['ann']],
  ])('pages through %j', async (query, agents) =>
    expect(await listAgentIds(query)).toEqual(agents),
  );

  it('filters by time', async () => {
    expect(await listAgentIds({ since: midpointTime })).toEqual(['=bob']);
    expect(await listAgentIds({ until: midpointTime, type: 'decision' })).toEqual([
      'ann/sub',
      'ann',
    ]);
    expect((await service.get('/v1/ledger?since=yesterday')).body.detail).toContain('since');
  });

  it("filters by the key's scopes", async () => {
    const { items } = (await scoped.get('/v1/ledger')).body;
    expect(items.map(({ scope }) => scope)).toEqual(['shop', 'shop', 'shop']);
    expect((await scoped.get('/v1/audit/export')).status).toBe(403);
  });
});

it("erases an event's text once, for an admin only, and the ledger still verifies", async () => {
  const { decision_id: event_id } = await service.decide('leaky', { input: { word: 'swordfish' } });
  await ledger.checkpoint();
  const reviewer = await service.withKey({ role: 'reviewer' });
  expect((await reviewer.post('/v1/audit/erasures', { event_id })).status).toBe(403);
  const { stdout } = await service.cli('audit', 'erase', event_id, '--reason', 'Leak', '--json');
  const erasure = JSON.parse(stdout);
  expect(await ledger.erase({ event_id })).toEqual(erasure);
  expect(await service.events('leaky')).toMatchObject([
    { id: event_id, text: null },
    { id: erasure.id, type: 'erasure', by: { name: expect.any(String) }, text: { reason: 'Leak' } },
  ]);
  expect(await database.query(`SELECT FROM ledger WHERE ledger::text LIKE '%swordfish%'`)).toEqual(
    [],
  );
  expect((await service.get(`/v1/decisions/${event_id}`)).status).toBe(200);
  expect(await ledger.verify()).toMatchObject({ whole: true, agents: 3 });
});

describe('an export', () => {
  let lines, publicKey;
  const verifyExport = (text, key = publicKey) => {
    const file = join(directory, 'copy.jsonl');
    writeFileSync(file, text);
    const args = ['audit', 'verify', '--file', file, '--public-key', key];
    return runStanding(args, { env: { STANDING_HOME: createTempDirectory() } });
  };

  beforeAll(async () => {
    publicKey = (await ledger.verify()).checkpoint.public_key;
    await service.cli('audit', 'export', join(directory, 'ledger.jsonl'));
    lines = readFileSync(join(directory, 'ledger.jsonl'), 'utf8').trim().split('\n');
  });

  it('verifies offline, including with a BOM and CRLF', async () => {
    expect(await verifyExport(`\uFEFF${lines.join('\r\n')}\r\n\r\n`)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('7 events of 3 agents'),
    });
  });

  it.each([
    ['cut off', () => verifyExport(lines.slice(0, -2).join('\n'))],
    ['does not match its signature', () => verifyExport(lines.join('\n').replace('Leak', 'Fine'))],
    ['another key', () => verifyExport(lines.join('\n'), 'ab'.repeat(32))],
  ])('fails with "%s"', async (fault, check) => {
    expect(await check()).toMatchObject({ code: 1, stdout: expect.stringContaining(fault) });
  });

  it('escapes formulas and truncates long cells in CSV', async () => {
    await service.cli('audit', 'export', join(directory, 'ledger.CSV'));
    const rows = parse(readFileSync(join(directory, 'ledger.CSV')), { columns: true, bom: true });
    expect(rows).toHaveLength(7);
    expect(rows[2]).toMatchObject({ agent_id: "'=bob", tool: "'@tool", verdict: 'deny' });
    expect(rows[3].text).toMatch(/^.{32000} \[cut\]$/);
  });
});

it('returns a cursor when the scan limit is reached, and the CLI follows it', async () => {
  await database.query(`
    INSERT INTO ledger (root, seq, id, type, agent_id, body, hash)
    SELECT 'filler', n, ('f' || lpad(n::text, 31, '0'))::uuid, 'lapse', 'filler', '{}', ''
    FROM generate_series(1, 20001) n`);
  expect(await ledger.events({ type: 'override' })).toEqual({
    items: [],
    next: expect.any(String),
  });
  expect((await service.cli('audit', 'events', '--type', 'override')).stdout).toContain('=bob');
});

describe('a backup', () => {
  const file = join(directory, 'standing.backup');
  const runInHome = (home, ...args) => runStanding(args, { env: { STANDING_HOME: home } });
  let original, key, checkpoint;

  it('is created with mode 600 while the service runs', async () => {
    original = await startService();
    await original.override('coder', 'suspend');
    ({ key } = await original.withKey({ role: 'gateway' }));
    ({ checkpoint } = (await original.post('/v1/audit/checkpoints')).body);
    expect(await original.cli('backup', file)).toMatchObject({ code: 0 });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect((await original.cli('backup', file)).stderr).toContain('already exists');
    expect((await original.cli('restore', file, '--replace')).stderr).toContain('already using');
    await original.decide('later');
    await original.stop();
  });

  it('is not restored if it is corrupt, or if the home has data and --replace is absent', async () => {
    const before = readdirSync(original.home, { recursive: true });
    const damaged = join(directory, 'damaged.backup');
    writeFileSync(damaged, readFileSync(file).fill(0, 2_000, 2_010));
    expect((await runInHome(original.home, 'restore', damaged, '--replace')).stderr).toMatch(
      /is damaged/,
    );
    expect((await runInHome(original.home, 'restore', file)).stderr).toContain('--replace');
    expect(readdirSync(original.home, { recursive: true })).toEqual(before);
  });

  it('moves the existing data to the set_aside directory with --replace', async () => {
    const { stdout } = await runInHome(original.home, 'restore', file, '--replace', '--json');
    const { set_aside } = JSON.parse(stdout);
    expect(readdirSync(set_aside)).toEqual(expect.arrayContaining(['data', 'signing.key']));
    const previousCheckpoint = JSON.parse(readFileSync(join(set_aside, 'checkpoint.json'), 'utf8'));
    expect(previousCheckpoint.events).toBe(checkpoint.events + 1);
  });

  it('of a stopped service restores keys, relations and the checkpoint into a new home', async () => {
    const [home, second] = [createTempDirectory(), join(directory, 'second.backup')];
    await runInHome(original.home, 'backup', second);
    expect(await runInHome(home, 'restore', second)).toMatchObject({ code: 0 });
    const restored = await startService({ STANDING_HOME: home });
    expect(restored.adminKey).toBe(original.adminKey);
    expect((await restored.get('/v1/audit/verify')).body).toMatchObject({
      whole: true,
      checkpoint,
    });
    const call = { agent_id: 'coder', session_id: 's', tool: 'Read' };
    expect((await new StandingClient({ url: restored.url, key }).decide(call)).decision).toBe(
      'deny',
    );
  });
});
