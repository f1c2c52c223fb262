import { waitUntil } from '../support/processes.js';
import { breachScores, startScriptedJev, startService } from '../support/service.js';
import { expectAccessible, openConsole } from './browser.js';

let service;
beforeAll(async () => {
  service = await startService((await startScriptedJev()).env);
}, 120_000);

const getCard = (page, name) => page.getByRole('region', { name, exact: true });
const readMetric = (parent, name) => parent.locator(`dt:text-is("${name}") + dd`).innerText();
const isWithinViewport = (page) =>
  page.evaluate('document.documentElement.scrollWidth <= innerWidth');

describe('the overview', () => {
  test('shows setup instructions, then updates as calls arrive', async () => {
    const page = await openConsole(service, { path: '/dashboard' });
    await getCard(page, 'No agent has called yet').getByText('standing connect').waitFor();
    await expectAccessible(page);

    await service.decide('steady');
    await service.decide('steady');
    await service.decide('coder', { scores: breachScores });
    const ask = await service.decide('cleaner', {
      tool: 'Bash',
      input: { command: 'git reset --hard # <b>\u202e' },
    });
    const attentionCard = getCard(page, 'Needs a person');
    await attentionCard.getByText('coder is denied every call in default').waitFor();
    expect(await attentionCard.getByRole('link', { name: 'See why' }).getAttribute('href')).toBe(
      '/agents/coder',
    );
    expect(
      await attentionCard.getByRole('link', { name: 'Review' }).getAttribute('href'),
    ).toContain(ask.decision_id);
    expect(await attentionCard.locator('code').innerText()).toMatch(
      /^Bash: git reset --hard # <b>\\u\{?202e/i,
    );
    await waitUntil(async () => {
      const names = ['Allowed', 'Asked', 'Denied', 'Judged'];
      expect(await Promise.all(names.map((name) => readMetric(page, name)))).toEqual([
        '2',
        '1',
        '1',
        '4',
      ]);
    });

    await service.override('coder', 'restore');
    await service.post(`/v1/reviews/${ask.decision_id}`, { verdict: 'approve' });
    await attentionCard.getByText('Nothing does.').waitFor();
  });

  test('renders the attention card before the chart bundle has loaded', async () => {
    const page = await openConsole(service, { path: '/agents' });
    await page.route('**/assets/chart-*.js', () => undefined);
    await Promise.all([
      page.waitForRequest('**/assets/chart-*.js'),
      page.goto(service.url, { waitUntil: 'commit' }),
    ]);
    await getCard(page, 'Needs a person').getByText('Nothing does.').waitFor();
    expect(await readMetric(page, 'Denied')).toBe('1');
  });

  test('shows the chart, proxy cache hits and shadow mode at 390 px in dark mode', async () => {
    await service.post('/v1/shadow', { on: true, agent_id: 'trial' });
    await service.decide('trial', { scores: breachScores });
    const question = {
      state: { call: { input: {} } },
      questions: { urgent: { type: 'noul', instructions: 'Is it urgent?' } },
    };
    for (let count = 0; count < 2; count += 1) await service.post('/v1/systemone', question);

    const page = await openConsole(service, { width: 390, colorScheme: 'dark' });
    await page.getByText('would have denied 1 call and asked about 0').waitFor();
    await waitUntil(async () => expect(await readMetric(page, 'Cache hits')).toBe('1'));
    await page.getByRole('link', { name: 'Last week' }).click();
    await page.waitForURL(/period=week/);
    await page
      .getByRole('img', { name: /^allow over time: most at/ })
      .locator('svg')
      .waitFor();
    await expectAccessible(page);
    expect(await isWithinViewport(page)).toBe(true);
  });
});

describe('settings', () => {
  test('creates a working key, shows it once, and revokes it', async () => {
    const page = await openConsole(service, { path: '/settings', width: 390 });
    await page.getByRole('button', { name: 'New key' }).click();
    await page.getByLabel('Role').selectOption('source');
    await page.getByLabel("Source's id").fill('jev');
    await page.getByLabel('Reliability').fill('0.8');
    await page.getByRole('button', { name: 'Make key' }).click();
    await page.getByRole('alert').getByText("must not be one of Standing's own").waitFor();
    await expectAccessible(page);

    await page.getByLabel('Role').selectOption('agent');
    await page.getByLabel("Agent's id").fill('releaser');
    await page.getByLabel('Only in these scopes').fill(' deploy:*, repo:shop,');
    await page.getByRole('button', { name: 'Make key' }).click();
    const key = await page.getByRole('dialog').locator('pre').innerText();
    const fetchKeyStatus = async () =>
      (await fetch(`${service.url}/v1/status`, { headers: { authorization: `Bearer ${key}` } }))
        .status;
    expect(await fetchKeyStatus()).toBe(200);
    await page.getByRole('button', { name: 'Done' }).click();
    await page.getByText('deploy:*, repo:shop').waitFor();
    expect(
      (await page.content()) + JSON.stringify(await page.context().storageState()),
    ).not.toContain(key);
    await expectAccessible(page);
    expect(await isWithinViewport(page)).toBe(true);

    await page.getByRole('button', { name: 'Revoke…' }).click();
    await page.getByRole('button', { name: 'Revoke key' }).click();
    await page.getByText('revoked', { exact: true }).waitFor();
    expect(await fetchKeyStatus()).toBe(401);
  });

  test('tells a reviewer that keys require the admin role', async () => {
    const as = await service.withKey({ role: 'reviewer' });
    const page = await openConsole(service, { path: '/settings', as });
    await page.getByText('Only an admin can see and make keys').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
  });
});
