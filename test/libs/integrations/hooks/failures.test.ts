import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { registerCleanup, findFreePort, runStanding } from '../../../support/processes.js';
import { dialects, createSession } from './support.js';

async function startMockService(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registerCleanup(() => (server.close(), server.closeAllConnections()));
  return { STANDING_URL: `http://127.0.0.1:${server.address().port}` };
}

const createUnreachableEnv = async () => ({
  STANDING_URL: `http://127.0.0.1:${await findFreePort()}`,
});

describe.each(Object.keys(dialects))('%s', (client) => {
  test('blocks only calls if the service is unreachable', async () => {
    const session = createSession(client, await createUnreachableEnv());
    const { verdict, agentMessage, userMessage } = await session.call('ls');
    expect(verdict).toBe('deny');
    expect(userMessage).toMatch(/ECONNREFUSED[^]*standing doctor/);
    expect(agentMessage).not.toContain('doctor');
    expect(await session.reportResult('ls')).toMatchObject({ code: 0, verdict: undefined });
    expect((await session.sendEvent('call', { tool: 'ask_user' })).verdict).toBeUndefined();
  });

  test.each(['', '{"session_id":', '[]', '{}'])('blocks on the payload %j', async (text) => {
    const { verdict, agentMessage } = await createSession(
      client,
      await createUnreachableEnv(),
    ).sendRaw(text);
    expect([verdict, agentMessage]).toEqual(['deny', expect.stringContaining('cannot be read')]);
  });
});

test.each([
  [500, '{"detail":"It broke."}'],
  [401, '{"decision":"allow","guard":{}}'],
  [200, '<html>'],
  [200, '{}'],
  [200, 'null'],
])('blocks on HTTP %d with %s', async (status, body) => {
  const settings = await startMockService((_request, response) =>
    response.writeHead(status).end(body),
  );
  expect((await createSession('claude', settings).call('ls')).verdict).toBe('deny');
});

const createAllowResponse = (code, decision_id = 'd-1') =>
  JSON.stringify({ decision: 'allow', decision_id, reason: { code }, guard: { class: 'routine' } });

test.each([
  ['clear', 'allow'],
  ['permit', 'allow'],
  ['shadow', undefined],
  ['granted', undefined],
])('an allow with reason %s yields the permission decision %s', async (code, verdict) => {
  const session = createSession(
    'claude',
    await startMockService((_request, response) => response.end(createAllowResponse(code))),
  );
  mkdirSync(join(session.home, '.standing'));
  writeFileSync(
    join(session.home, '.standing', 'client-claude.json'),
    '{"skip_prompts":"routine"}',
  );
  expect((await session.call('npm test')).verdict).toBe(verdict);
});

test("a permit covers both of Cursor's events for a call, but not a repeated call", async () => {
  const askResponse = JSON.stringify({
    decision: 'ask',
    decision_id: 'd-2',
    reason: { code: 'flagged', message: 'Held.' },
  });
  let permitted;
  const settings = await startMockService(async (request, response) => {
    const { call_id } = await json(request);
    permitted ??= call_id;
    response.end(call_id === permitted ? createAllowResponse('permit') : askResponse);
  });
  const session = createSession('cursor', settings);
  const getVerdict = async () => (await session.call('git push --force')).verdict;
  expect([await getVerdict(), await getVerdict()]).toEqual([undefined, undefined]);
  await session.reportResult('git push --force');
  expect(await getVerdict()).toBe('deny');
});

test('blocks if the request times out', async () => {
  const { STANDING_URL: url } = await startMockService(() => {});
  const calls = [url, url.replace('127.0.0.1', 'localhost')].map((STANDING_URL) =>
    createSession('gemini', { STANDING_URL }).call('ls'),
  );
  for (const { verdict, userMessage } of await Promise.all(calls)) {
    expect([verdict, userMessage]).toEqual(['deny', expect.stringContaining('no answer in 8 s')]);
  }
});

test('an oversized call is blocked, and an oversized result is not', async () => {
  const session = createSession('claude', await createUnreachableEnv());
  const createMebibytes = (count) => 'x'.repeat(count * 1024 * 1024);
  expect((await session.call(createMebibytes(9))).agentMessage).toContain('8 MiB');
  expect((await session.call(createMebibytes(65))).agentMessage).toContain('64 MiB');
  expect(await session.reportResult(createMebibytes(65))).toMatchObject({ code: 0, stdout: '' });
});

test.each([[[]], [['clause']]])('the unknown client %j exits 2, with a reason', async (args) => {
  const { code, stderr } = await runStanding(['hook', ...args]);
  expect([code, stderr]).toEqual([2, expect.stringContaining('claude, codex')]);
});
