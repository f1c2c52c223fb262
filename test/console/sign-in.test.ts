import { once } from 'node:events';
import { createServer } from 'node:http';
import { registerCleanup, runStanding, createTempDirectory } from '../support/processes.js';
import { startDatabase, startService } from '../support/service.js';
import { expectAccessible, createSignInLink, createPage, openConsole } from './browser.js';

let database, service, replica;
beforeAll(async () => {
  database = await startDatabase();
  const env = { STANDING_DATABASE_URL: database.url };
  service = await startService(env);
  replica = await startService({ ...env, STANDING_ADMIN_KEY: service.adminKey });
}, 120_000);

const createToken = async (caller) => (await caller.post('/v1/console/links', {})).body.token;
const consumeToken = (token, headers) =>
  fetch(`${service.url}/v1/console/sessions`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ token }),
  });

async function createSession(caller = service) {
  const response = await consumeToken(await createToken(caller));
  const cookie = response.headers.get('set-cookie').split(';')[0];
  return { cookie, 'x-standing-proof': (await response.json()).proof };
}

const fetchStatus = async (headers, path = '/v1/status', method = 'GET', { url } = service) =>
  (await fetch(url + path, { method, headers })).status;
const waitUntilSignedOut = (page) =>
  page.getByRole('heading', { name: 'Sign in to Standing' }).waitFor();
const waitUntilSignedIn = (page) => page.locator('.who').getByText('admin').waitFor();

describe('the pages', () => {
  test.each(['/', '/dashboard', '/agents/coder%2Fexplorer', '/reviews?kind=ask'])(
    '%s is served with no key, and cannot be framed',
    async (path) => {
      const { status, headers } = await fetch(service.url + path);
      expect(status).toBe(200);
      expect(Object.fromEntries(headers)).toMatchObject({
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': expect.stringMatching(/^default-src 'none'.*ancestors 'none'$/),
        'referrer-policy': 'no-referrer',
        'cache-control': 'no-cache',
      });
    },
  );

  test('the API docs can send a request under the content security policy', async () => {
    const page = await createPage([service.url]);
    const headers = (await page.goto(`${service.url}/docs`)).headers();
    expect(headers['content-security-policy']).toMatch(/script-src 'self';.*ancestors 'none'$/);
    await page.getByText('/v1/health', { exact: true }).click();
    await page.getByRole('button', { name: 'Try it out' }).click();
    await page.getByRole('button', { name: 'Execute' }).click();
    await page.locator('.live-responses-table').getByText('200', { exact: true }).waitFor();
  });

  test('an asset is gzipped and immutable, and a 404 is not cached', async () => {
    const [asset] = /\/assets\/[^"]+\.js/.exec(await (await fetch(service.url)).text());
    const { headers } = await fetch(service.url + asset);
    expect(headers.get('cache-control')).toMatch('immutable');
    expect(headers.get('content-encoding')).toBe('gzip');
    const missing = await fetch(`${service.url}/assets/gone.js`);
    expect([missing.status, missing.headers.get('cache-control')]).toEqual([404, null]);
  });

  test.each([
    ['/v1/nothing', 'text/html', 'application/problem+json'],
    ['/nothing', '*/*', 'application/problem+json'],
    ['/nothing', 'text/html', 'text/html'],
  ])('%s with Accept %s returns 404 as %s', async (path, accept, type) => {
    const { status, headers } = await fetch(service.url + path, { headers: { accept } });
    expect([status, headers.get('content-type').split(';')[0]]).toEqual([404, type]);
  });
});

describe('a session', () => {
  test('is created from a single-use token, also under concurrent requests', async () => {
    const token = await createToken(service);
    const replies = await Promise.all([1, 2, 3, 4].map(() => consumeToken(token)));
    expect(replies.map(({ status }) => status).sort()).toEqual([201, 401, 401, 401]);
  });

  test('has a cookie that is Secure over HTTPS', async () => {
    const { headers } = await consumeToken(await createToken(service), {
      origin: 'https://example.test',
    });
    expect(headers.get('set-cookie')).toMatch('HttpOnly; Secure; SameSite=Strict');
  });

  test('requires both cookie and proof, which are stored hashed, and works on any replica', async () => {
    const [session, other] = [await createSession(), await createSession()];
    const { cookie, ...proof } = session;
    expect(await fetchStatus(session, '/v1/status', 'GET', replica)).toBe(200);
    expect(await fetchStatus({ cookie })).toBe(401);
    expect(await fetchStatus(proof)).toBe(401);
    const [name, value] = cookie.split('=');
    expect(await fetchStatus({ ...proof, cookie: `${name}=${other.cookie.split('=')[1]}` })).toBe(
      401,
    );
    const stored = JSON.stringify(await database.query('SELECT * FROM console_passes'));
    for (const secret of [value, proof['x-standing-proof']]) expect(stored).not.toContain(secret);
  });

  test("has its key's role, cannot create sign-in links, and ends when the key is revoked", async () => {
    const reviewer = await service.withKey({ role: 'reviewer' });
    const [session, unusedToken] = [await createSession(reviewer), await createToken(reviewer)];
    expect(await fetchStatus(session, '/v1/reviews')).toBe(200);
    expect(await fetchStatus(session, '/v1/keys')).toBe(403);
    expect(await fetchStatus(session, '/v1/console/links', 'POST')).toBe(403);
    await service.send('DELETE', `/v1/keys/${reviewer.id}`, {});
    expect(await fetchStatus(session)).toBe(401);
    expect((await consumeToken(unusedToken)).status).toBe(401);
  });

  test('cannot be created with an agent key', async () => {
    const agent = await service.withKey({ role: 'agent', agent_id: 'coder' });
    expect((await agent.post('/v1/console/links', {})).status).toBe(403);
  });

  test('ends on sign-out, on a new sign-in, and on expiry', async () => {
    const [signedOutSession, replaced, old] = [
      await createSession(),
      await createSession(),
      await createSession(),
    ];
    await fetchStatus(signedOutSession, '/v1/console/sessions', 'DELETE');
    await consumeToken(await createToken(service), replaced);
    expect(
      await Promise.all([signedOutSession, replaced, old].map((each) => fetchStatus(each))),
    ).toEqual([401, 401, 200]);
    const token = await createToken(service);
    await database.query(`UPDATE console_passes SET expires_at = expires_at - interval '12 hours'`);
    expect([await fetchStatus(old), (await consumeToken(token)).status]).toEqual([401, 401]);
  });
});

describe('in a browser', () => {
  test('the link from standing console signs in once, and leaves no key or token in the browser', async () => {
    const env = {
      STANDING_HOME: createTempDirectory(),
      STANDING_URL: service.url,
      STANDING_KEY: service.adminKey,
    };
    const link = (await runStanding(['console', '--print'], { env })).stdout.trim();
    const page = await createPage([service.url]);
    await page.goto(link);
    await waitUntilSignedIn(page);
    expect(page.url()).toBe(`${service.url}/`);
    const storage = await page.context().storageState();
    expect(storage.cookies).toMatchObject([{ httpOnly: true, sameSite: 'Strict' }]);
    expect(link + JSON.stringify(storage)).not.toContain(service.adminKey);

    const second = await createPage([service.url]);
    await second.goto(link);
    await waitUntilSignedOut(second);
    await second.getByText('has been used or has expired').waitFor();
    await expectAccessible(second);
    // Pasting a link into the open page changes only the URL fragment.
    await second.goto(await createSignInLink(service));
    await waitUntilSignedIn(second);

    await page.getByRole('button', { name: 'Sign out' }).click();
    await waitUntilSignedOut(page);
    expect(await page.context().cookies()).toEqual([]);
  });

  test('two ports of one host have separate sessions', async () => {
    const page = await createPage([service.url, replica.url]);
    for (const url of [
      await createSignInLink(service),
      await createSignInLink(replica),
      service.url,
    ]) {
      await page.goto(url);
      await waitUntilSignedIn(page);
    }
  });

  test('a page on another port gets 401, although the browser sends the cookie', async () => {
    let cookie;
    const other = createServer((request, response) => {
      cookie ??= request.headers.cookie;
      response.end('Another site');
    });
    await once(other.listen(0, '127.0.0.1'), 'listening');
    registerCleanup(() => other.close().closeAllConnections());
    const origin = `http://127.0.0.1:${other.address().port}`;
    const page = await createPage([service.url, origin]);
    await page.goto(await createSignInLink(service));
    await waitUntilSignedIn(page);
    await page.goto(`${origin}/v1/`);
    const pendingResponse = page.waitForResponse(`${service.url}/v1/keys`);
    const body = JSON.stringify({ role: 'admin', name: 'unwanted' });
    await page.evaluate(
      `void fetch('${service.url}/v1/keys', { method: 'POST', mode: 'no-cors', credentials: 'include', body: '${body}' })`,
    );
    expect((await pendingResponse).status()).toBe(401);
    expect(await page.evaluate('localStorage.length')).toBe(0);
    expect(cookie).toMatch(/^standing_/);
    expect(await fetchStatus({ cookie })).toBe(401);
  });

  test('every navigation path is served on reload', async () => {
    const page = await openConsole(service);
    const paths = await page.evaluate(
      `[...document.querySelectorAll('.side nav a')].map((a) => a.pathname)`,
    );
    expect(paths.length).toBeGreaterThan(5);
    for (const path of paths) expect([path, await fetchStatus({}, path)]).toEqual([path, 200]);
  });
});
