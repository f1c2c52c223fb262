import { inspect } from 'node:util';
import { StandingClient, StandingError } from '#client';
import { startHttpServer } from './http.js';

const call = { agent_id: 'coder', session_id: 's1', tool: 'deploy' };
const faults = {
  cut: (response) => response.destroy(),
  cutMidway: (response) => response.writeHead(200).write('{"deci', () => response.destroy()),
  429: (response) => response.writeHead(429).end(),
  503: (response) => response.writeHead(503, { 'retry-after': '0' }).end(),
};
const startServerFailingOnce = (fault) =>
  startHttpServer(({ response, count }) =>
    count === 1 ? fault(response) : response.end('{"id":"a"}'),
  );

it.each(Object.keys(faults))('retries a decision after %s, with the same call id', async (name) => {
  const { url, bodies } = await startServerFailingOnce(faults[name]);
  await new StandingClient({ url }).decide(call);
  expect(bodies).toEqual([{ ...call, call_id: expect.any(String) }, bodies[0]]);
});

it.each(['cut', '503'])('does not repeat an override after %s', async (name) => {
  const { url, bodies } = await startServerFailingOnce(faults[name]);
  const override = { agent_id: 'coder', action: 'restore', reason: 'Checked' };
  await expect(new StandingClient({ url }).override(override)).rejects.toThrow(StandingError);
  expect(bodies).toHaveLength(1);
});

it('does not retry when Retry-After is past the deadline', async () => {
  const { url, bodies } = await startServerFailingOnce((r) =>
    r.writeHead(503, { 'retry-after': '60' }).end(),
  );
  await expect(new StandingClient({ url }).decide(call)).rejects.toMatchObject({ status: 503 });
  expect(bodies).toHaveLength(1);
});

it.each([
  ['silence', () => {}, /does not answer/],
  ['a web page', (response) => response.end('<html>'), /is not Standing/],
  ['a redirect', (response) => response.writeHead(307, { location: '/' }).end(), /not Standing/],
  ['other JSON', (response) => response.end('{"reason":{"message":"no"}}'), /^no /],
])('runs no tool after %s', async (_, respond, message) => {
  const { url } = await startHttpServer(({ response }) => respond(response));
  const tool = jest.fn();
  const client = new StandingClient({ url, timeoutMs: 1_000 });
  await expect(client.govern(tool, call)({})).rejects.toThrow(message);
  expect(tool).not.toHaveBeenCalled();
});

it('fetches all pages of a list', async () => {
  const { url } = await startHttpServer(({ request, response }) => {
    const isLast = request.url.includes('cursor=b');
    response.end(JSON.stringify(isLast ? { items: [2], next: null } : { items: [1], next: 'b' }));
  });
  expect(await new StandingClient({ url }).keys()).toEqual([1, 2]);
});

it('hides its key from util.inspect', () => {
  const client = new StandingClient({ url: 'http://127.0.0.1:1', key: 'secret-key' });
  expect(inspect(client, { depth: 9 })).not.toContain('secret-key');
});
