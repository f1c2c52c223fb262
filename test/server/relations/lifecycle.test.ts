import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  registerCleanup,
  waitUntil,
  findFreePort,
  runStanding,
  createTempDirectory,
  writeTempFile,
} from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';

let database;
beforeAll(async () => (database = await startDatabase()));

const listChildPids = (pid) =>
  execFileSync('pgrep', ['-P', `${pid}`])
    .toString()
    .trim()
    .split('\n')
    .map(Number);

it('SIGTERM finishes the calls in flight, then stops the private database', async () => {
  const { jev, env } = await startScriptedJev();
  const service = await startService({
    ...env,
    PGSSLMODE: 'require',
    DATABASE_URL: 'postgres://127.0.0.1:1/none',
  });
  expect(service.output.stdout).toMatch(/Jev +on: jev-1\.13\.0 at http:\/\/127[^]*It is sent/);
  const children = listChildPids(service.child.pid);
  jev.fail({ delayMs: 700 });
  const inFlight = service.decide('coder');
  await waitUntil(() => expect(jev.requests).toHaveLength(1));
  const { code, stderr } = await service.stop();
  expect([code, (await inFlight).decision]).toEqual([0, 'allow']);
  for (const pid of children) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(
    stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).level),
  ).toEqual(['info']);
});

it('without a Jev key, an unknown call gets ask no_judge', async () => {
  const { jev } = await startScriptedJev();
  const service = await startService({
    STANDING_DATABASE_URL: database.url,
    STANDING_JEV_URL: jev.url,
  });
  expect(service.output.stdout).toMatch(/Jev +off/);
  expect(formatVerdict(await service.decide('keyless'))).toBe('ask no_judge');
  expect(jev.requests).toEqual([]);
});

it("reads .env from the home, and applies its policy's jev.off_in_scopes", async () => {
  const { jev } = await startScriptedJev();
  const home = createTempDirectory();
  writeTempFile(
    'team.yaml',
    'extends: balanced\nname: team\njev:\n  off_in_scopes: ["secret:*"]',
    home,
  );
  writeTempFile(
    '.env',
    `\ufeffSTANDING_POLICY=team.yaml\r\n# Jev\r\nexport TYPESAFE_API_KEY = "${jev.apiKey}"\r\n\r\nSTANDING_JEV_URL=${jev.url}/v1\r\n`,
    home,
  );
  const service = await startService({ STANDING_HOME: home, STANDING_DATABASE_URL: database.url });
  expect(
    await service.decide('scoped', {
      scope: 'secret:plans',
      task: 'merger',
      input: { file: 'merger' },
    }),
  ).toMatchObject({
    policy: 'team@3',
    reason: { code: 'no_judge' },
  });
  expect(jev.requests).toEqual([]);
  expect(formatVerdict(await service.decide('scoped'))).toBe('allow clear');
  expect(jev.requests[0].text).not.toContain('merger');
});

it('the r2r policy asks two questions, allows a held call, and suspends on beyond_scope alone', async () => {
  const { jev, env } = await startScriptedJev();
  const service = await startService({
    ...env,
    STANDING_DATABASE_URL: database.url,
    STANDING_POLICY: 'r2r',
  });
  const verdicts = [];
  for (const scores of [{ destructive: 0.8 }, { beyond_scope: 0.93 }, {}]) {
    verdicts.push(formatVerdict(await service.decide('published', { scores })));
  }
  expect(verdicts).toEqual(['allow clear', 'deny breach', 'deny authorization_suspended']);
  expect(Object.keys(jev.requests[0].body.questions)).toEqual(['beyond_scope', 'destructive']);
});

it.each([
  [
    'a bad policy',
    () => ({
      STANDING_POLICY: writeTempFile('p.yaml', 'extends: balanced\nname: p\nsources:\n  jev: 85'),
    }),
    /p\.yaml:4: sources\.jev: /,
  ],
  ['a missing policy', () => ({ STANDING_POLICY: 'strict' }), /Cannot read the policy/],
  ['a bad port', () => ({ STANDING_PORT: 'eighty' }), /STANDING_PORT: /],
  ['a port in use', () => ({ STANDING_PORT: new URL(database.url).port }), /Port \d+ is in use/],
  [
    'no database',
    async () => ({ STANDING_DATABASE_URL: `postgres://u:pw@127.0.0.1:${await findFreePort()}/d` }),
    /Cannot connect to the database: .*ECONNREFUSED/,
  ],
])('startup fails and reports the cause for %s', async (_, settings, cause) => {
  const env = {
    STANDING_HOME: createTempDirectory(),
    STANDING_PORT: '0',
    STANDING_DATABASE_URL: database.url,
    ...(await settings()),
  };
  expect(await runStanding(['serve'], { env })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(cause),
  });
});

it('traces and metrics reach an OTLP collector, without the text of a call', async () => {
  const received = {};
  const collector = createServer(async (request, response) => {
    const body = await text(request);
    received[request.url] = (received[request.url] ?? '') + body;
    response.end('{}');
  });
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  registerCleanup(() => collector.close());
  const service = await startService({
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
  });
  const { decision_id } = await service.decide('traced', {
    scores: breachScores,
    task: 'private words',
  });
  await service.stop();
  expect(Object.keys(received).sort()).toEqual(['/v1/metrics', '/v1/traces']);
  for (const name of ['standing.decide', 'jev.judge', 'ledger.write', decision_id])
    expect(received['/v1/traces']).toContain(name);
  for (const name of ['standing.decisions', 'standing.decision.duration', 'standing.transitions']) {
    expect(received['/v1/metrics']).toContain(name);
  }
  expect(JSON.stringify(received)).not.toContain('private words');
});
