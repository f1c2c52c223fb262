import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import {
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

let service, database;

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
  });
});

const validCall = { agent_id: 'coder', session_id: 's', tool: 'Bash' };
const buildNestedBody = (levels) =>
  `{"agent_id":"deep","session_id":"s","tool":"t","input":{"a":${'['.repeat(levels - 2)}${']'.repeat(levels - 2)}}}`;

it.each([
  ['no body', '', 400, /body/],
  ['broken JSON', '{"agent_id": ', 400, /not valid JSON/],
  ['a list', '[]', 400, /body: .*expected object/],
  ['a missing field', { ...validCall, tool: undefined }, 400, /tool: is required/],
  ['a wrong type', { ...validCall, session_id: 7 }, 400, /session_id: /],
  ['an input that is no object', { ...validCall, input: 'ls' }, 400, /input: must be an object/],
  ['a misspelt field', { ...validCall, tool_input: {} }, 400, /tool_input/],
  ['a long id', { ...validCall, scope: 'x'.repeat(201) }, 400, /scope: .*200 characters/],
  ['a NUL in an id', { ...validCall, agent_id: 'a\0b' }, 400, /agent_id: .*control/],
  ['a lone surrogate in an id', { ...validCall, call_id: '\ud800' }, 400, /call_id: .*surrogate/],
  ['an empty path segment', { ...validCall, agent_id: '/coder' }, 400, /agent_id: /],
  ['a climbing path', { ...validCall, agent_id: 'coder/../root' }, 400, /agent_id: /],
  [
    'a long command',
    { ...validCall, input: { command: 'é'.repeat(2 ** 19 + 1) } },
    400,
    /input.command: .*1 MiB/,
  ],
  ['65 levels', buildNestedBody(65), 400, /64 levels/],
  ['a million levels', buildNestedBody(1e6), 400, /64 levels/],
  ['a large body', { ...validCall, input: { content: 'x'.repeat(2 ** 23) } }, 413, /8 MiB/],
])('rejects %s, naming the cause', async (_, body, status, detail) => {
  const reply = await service.post('/v1/decide', body);
  expect(reply.body).toEqual({
    type: 'about:blank',
    title: expect.any(String),
    status,
    detail: expect.stringMatching(detail),
  });
  expect(reply.status).toBe(status);
});

it.each([
  ['64 levels', buildNestedBody(64)],
  ['brackets in text', { ...validCall, input: { text: `\\"${'['.repeat(100)}` } }],
  [
    'ids of 200 characters',
    { agent_id: '語'.repeat(200), session_id: '語'.repeat(200), tool: 't', task: 'x' },
  ],
  [
    'a 7 MB write',
    { ...validCall, tool: 'Write', input: { file_path: 'a', content: 'line\n'.repeat(1_200_000) } },
  ],
  [
    'nulls for what is optional',
    { ...validCall, task: null, scope: null, input: null, cwd: null, call_id: null },
  ],
])('accepts %s', async (_, body) => {
  expect((await service.post('/v1/decide', body)).status).toBe(200);
});

it.each([
  '/v1/agents/%00',
  '/v1/agents/%E0%A4',
  '/v1/agents?limit=0',
  '/v1/agents/coder/events?cursor=x',
])('returns 400 for %s', async (path) =>
  expect((await service.get(path)).body).toMatchObject({ status: 400, type: 'about:blank' }),
);

it('stores unusual text unchanged, without failing other calls in the batch', async () => {
  const texts = [
    'a\0b',
    '\ud800',
    '\udc00x',
    '\u202e\u2028\ufeff😀',
    '"\\{},NULL',
    "'); DROP TABLE ledger; --",
    'plain',
  ];
  const inputs = texts.map((text) =>
    JSON.parse(
      `{"__proto__": {"x": 1}, "constructor": 2, ${JSON.stringify(text)}: ${JSON.stringify(text)}}`,
    ),
  );
  const answers = await Promise.all(
    inputs.map((input, n) =>
      service.decide(createUniqueName(), {
        input,
        task: `do ${texts[n]}.`,
        cwd: texts[n],
        call_id: 'c',
      }),
    ),
  );
  for (const [n, { decision, decision_id }] of answers.entries()) {
    const { body } = await service.get(`/v1/decisions/${decision_id}`);
    expect(decision).toBe('allow');
    expect(JSON.stringify(body.event.text.input)).toBe(JSON.stringify(inputs[n]));
    expect(body.instructions).toEqual([{ author: 'user', text: `do ${texts[n]}.` }]);
  }
  expect(
    await database.query(`SELECT FROM ledger WHERE type = 'decision' AND text LIKE '%DROP TABLE%'`),
  ).toHaveLength(1);
});

it.each(['NULL', '__proto__', 'a "b" {c}, \\d'])('accepts %s as an identifier', async (name) => {
  const fields = { session_id: name, scope: name, tool: name };
  await service.decide(name, fields);
  await service.override(name, 'suspend', { scope: name });
  expect((await service.decide(name, fields)).decision).toBe('deny');
  expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
});

it('does not decompress a whole burst of bodies before rejecting the first', async () => {
  const lowMemoryService = await startService({
    STANDING_DATABASE_URL: database.url,
    NODE_OPTIONS: '--max-old-space-size=256',
  });
  const body = gzipSync(JSON.stringify({ content: 'x'.repeat(8e6) }));
  const head = `POST /v1/decide HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Encoding: gzip\r\nContent-Length: ${body.length}\r\n\r\n`;
  const sockets = Array.from({ length: 80 }, () =>
    connect(new URL(lowMemoryService.url).port, '127.0.0.1'),
  );
  // The first exchange ensures that the server has accepted every socket.
  const sendOnAllSockets = (request) =>
    Promise.all(
      sockets.map(async (socket) => {
        socket.write(request);
        const [reply] = await Promise.race([once(socket, 'data'), once(socket, 'close')]);
        return String(reply).split(' ')[1];
      }),
    );
  await sendOnAllSockets('GET /v1/status HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n');
  const statuses = await sendOnAllSockets(Buffer.concat([Buffer.from(head), body]));
  for (const socket of sockets) socket.destroy();
  expect(new Set(statuses)).toEqual(new Set(['401']));
});
