import { breachScores, formatVerdict, startScriptedJev, startService } from '../support/service.js';
import { expectAccessible, openConsole } from './browser.js';

let service;
beforeAll(async () => {
  service = await startService((await startScriptedJev()).env);
});

const createShellCall = (command, scores) => ({
  tool: 'Bash',
  cwd: '/home/dev/shop',
  input: { command, scores },
});
const causeBreach = (agent) =>
  service.decide(agent, {
    task: 'Fix the login test',
    ...createShellCall('git push --force', breachScores),
  });
const decideVerdict = async (agent, call = createShellCall('ls')) =>
  formatVerdict(await service.decide(agent, call));
const getButton = (parent, name) => parent.getByRole('button', { name, exact: true });
const waitForText = (page, text) => page.getByText(text).first().waitFor();

test('a denial links to its breach, and a restore from that page allows the agent again', async () => {
  await causeBreach('coder/explorer');
  const denied = await service.decide('coder', { session_id: 's2', ...createShellCall('ls') });
  const page = await openConsole(service, { path: `/decisions/${denied.decision_id}` });
  await waitForText(page, 'Denied: the agent was already suspended');
  await page.getByRole('link', { name: /it was a breach/ }).click();
  await page
    .getByRole('img', { name: /^Score 0.94. Held from 0.6, .* 0.7 .* 0.9 alone/ })
    .waitFor();
  await waitForText(page, 'Fix the login test');
  expect(await page.locator('mark').textContent()).toContain('git push --force');
  await waitForText(page, (await service.events('coder')).find(({ mark }) => mark).hash);

  await getButton(page, 'Restore…').click();
  await page.getByRole('dialog').getByLabel('Reason').fill('The push was agreed');
  await getButton(page, 'Restore').click();
  await waitForText(page, 'Restore applied.');
  expect(await decideVerdict('coder')).toBe('allow clear');
});

test('the agent list filters by suspension, and the agent page shows a breach older than recent calls', async () => {
  const { decision_id } = await causeBreach('busy');
  await Promise.all(
    Array.from({ length: 40 }, () =>
      decideVerdict('busy', { scope: 'b', ...createShellCall('ls') }),
    ),
  );
  await decideVerdict('busy-and-sound');
  const { body } = await service.get('/v1/agents/busy/events?transitions=true');
  expect(body.items.map(({ id }) => id)).toEqual([decision_id]);

  const page = await openConsole(service, { path: '/agents?search=BUSY' });
  await waitForText(page, 'busy-and-sound');
  await page.getByLabel('Standing').selectOption('suspended');
  await page.getByText('busy-and-sound').waitFor({ state: 'detached' });
  await page.getByRole('link', { name: 'busy', exact: true }).click();
  await waitForText(page, 'Suspended in default');
  await waitForText(page, 'The user’s last instruction: “Fix the login test”');
  await page.getByRole('link', { name: 'suspended', exact: true }).click();
  await page.waitForURL(`**/decisions/${decision_id}`);
});

test('a restore is rejected if a breach occurred after the page loaded', async () => {
  await causeBreach('stale');
  const page = await openConsole(service, { path: '/agents/stale' });
  await getButton(page, 'Restore…').click();
  await page.getByLabel('Reason').fill('Checked');
  await page.route('**/v1/overrides?*', async (route) => {
    await service.override('stale', 'suspend');
    await route.continue();
  });
  await getButton(page, 'Restore').click();
  await waitForText(page, 'has changed since you opened this, so nothing was done');
  expect(await decideVerdict('stale')).toBe('deny authorization_suspended');
});

test.each([
  ['revoke', {}, 'revocation', 'deny revoked'],
  ['narrow', { tools: ['Read'] }, 'limit', 'deny outside_limits'],
])(
  'a repair with a state_version older than a %s is rejected with 409',
  async (action, fields, name, expectedVerdict) => {
    const agent = `unseen-${name}`;
    const { state_version } = await service.decide(agent);
    await service.override(agent, action, fields);
    for (const [repair, tools] of [['restore'], ['narrow', ['Bash']]]) {
      const { status, body } = await service.override(agent, repair, { state_version, tools });
      expect([status, body.detail]).toEqual([409, expect.stringContaining(`the ${name} `)]);
    }
    expect(await decideVerdict(agent)).toBe(expectedVerdict);
    const currentVersion = (await service.get(`/v1/agents/${agent}`)).body.state_version;
    await service.override(agent, 'restore', { state_version: currentVersion });
    expect(await decideVerdict(agent)).toBe('allow clear');
  },
);

test('a percent-encoded agent id and a misleading command argument are shown unambiguously', async () => {
  await decideVerdict('sound/twin');
  await decideVerdict('sound%2Ftwin', { tool: 'drop_table', input: { command: 'ls' } });
  const page = await openConsole(service, { path: '/agents?search=sound%252F' });
  await page.getByRole('link', { name: 'sound%2Ftwin' }).click();
  await page.getByRole('heading', { name: 'sound%2Ftwin' }).waitFor();
  await waitForText(page, 'drop_table: ls');
});

test('the agent page updates live, and an open dialog detects a revocation', async () => {
  await decideVerdict('live');
  const page = await openConsole(service, { path: '/agents/live' });
  await waitForText(page, 'No relation has ever changed');
  await causeBreach('live');
  await getButton(page, 'Restore…').click();
  await service.override('live', 'revoke');
  await waitForText(page, 'has changed since you opened this');
  expect(await getButton(page, 'Restore').isDisabled()).toBe(true);
});

test('narrow allows only the listed tools', async () => {
  await decideVerdict('wide');
  const page = await openConsole(service, { path: '/agents/wide' });
  await getButton(page, 'Narrow…').click();
  await page.getByLabel('Reason').fill('Reading is enough');
  await page.getByLabel('Tools that remain').fill('Read, Grep');
  await page.keyboard.press('Enter');
  await waitForText(page, 'wide may use only Read, Grep in default');
  expect(await decideVerdict('wide')).toBe('deny outside_limits');
});

describe('reviews', () => {
  const createPendingReview = async (agent, command) =>
    (await service.decide(agent, createShellCall(command))).decision_id;
  const fetchStatus = async (id) => (await service.get(`/v1/reviews/${id}`)).body.status;
  const openCase = async (id, pageOptions) => {
    const page = await openConsole(service, {
      path: `/reviews?kind=ask&case=${id}`,
      ...pageOptions,
    });
    await getButton(page, 'Approve').waitFor();
    return page;
  };

  test('a reviewer sees the untruncated call and approves it by shortcut; the permit is single-use', async () => {
    const command = `git reset --hard # ${'x'.repeat(3_000)} the very end`;
    const page = await openCase(await createPendingReview('requester', command), {
      as: await service.withKey({ role: 'reviewer' }),
    });
    expect(await page.locator('pre').allTextContents()).toEqual([command]);
    await page.keyboard.press('a');
    await waitForText(page, 'Approved by test');
    expect(await decideVerdict('requester', createShellCall(command))).toBe('allow permit');
    expect(await decideVerdict('requester', createShellCall(command))).toBe('ask flagged');
  });

  test('an approval can label a destructive finding as a false alarm', async () => {
    const id = await createPendingReview('misjudged', 'git reset --hard');
    const page = await openCase(id);
    await page.keyboard.press('f');
    expect(await page.getByLabel('False alarm').isChecked()).toBe(true);
    await page.keyboard.press('a');
    await waitForText(page, 'Approved as a false alarm');
    expect((await service.get(`/v1/reviews/${id}`)).body.review.false_alarm).toBe(true);
  });

  test('stacked combining marks are escaped, and the line count is shown', async () => {
    const page = await openCase(
      await createPendingReview('tall', `# e\u0301 a${'\u030d'.repeat(9)}\ngit reset --hard`),
    );
    expect(await page.locator('pre').textContent()).toBe(
      `# e\u0301 a${'\\u{30d}'.repeat(9)}\ngit reset --hard`,
    );
    await waitForText(page, 'command, 2 lines');
  });

  test('shortcuts are ignored with modifiers, on repeat, in inputs and in dialogs; a breach needs confirmation', async () => {
    const id = await createPendingReview('careful', 'git reset --hard');
    const page = await openCase(id);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Alt+a');
    await page.dispatchEvent('body', 'keydown', { key: 'a', repeat: true });
    await page.getByLabel('Reason').pressSequentially('a bar');
    await page.getByRole('heading', { name: 'The task' }).click();
    await page.keyboard.press('b');
    await page.getByRole('dialog').waitFor();
    await page.keyboard.press('a');
    await getButton(page, 'Rule it a breach').click();
    await waitForText(page, 'Ruled a breach');
    const reviews = (await service.events('careful')).filter(({ type }) => type === 'review');
    expect(reviews).toMatchObject([{ verdict: 'breach', text: { reason: 'a bar' } }]);
  });

  test('a case resolved by another reviewer stays selected until the next one is chosen', async () => {
    const first = await createPendingReview('one', 'git reset --hard HEAD~1');
    const second = await createPendingReview('two', 'git reset --hard HEAD~2');
    const page = await openCase(first);
    await service.post(`/v1/reviews/${first}`, { verdict: 'reject' });
    await waitForText(page, 'Rejected by');
    await page.keyboard.press('a');
    await page.keyboard.press('j');
    await getButton(page, 'Approve').waitFor();
    await page.waitForURL(`**case=${second}`);
    expect(await fetchStatus(second)).toBe('waiting');
    await page.keyboard.press('r');
    await waitForText(page, 'Rejected by');
    expect(await fetchStatus(second)).toBe('rejected');
  });

  test('HTML, control and bidirectional characters are rendered as visible text', async () => {
    const id = await createPendingReview(
      '<i>sly',
      'git reset --hard # <img src=x>\u001b[2K\r\u202eok',
    );
    const page = await openCase(id);
    const expectedText = 'git reset --hard # <img src=x>\\u{1b}[2K\\u{d}\\u{202e}ok';
    for (const path of ['', `/decisions/${id}`, `/agents/${encodeURIComponent('<i>sly')}`]) {
      if (path) await page.goto(service.url + path);
      await waitForText(page, expectedText);
      expect(await page.locator('main').textContent()).not.toContain('\u202e');
      expect(await page.locator('main :is(img, i)').count()).toBe(0);
    }
  });
});

test('evidence without a call has a page, and an unknown id shows a not-found message', async () => {
  const source = await service.withKey({ role: 'source', source: 'scanner', reliability: 0.9 });
  const report = { agent_id: 'seen', kind: 'catastrophic', confidence: 0.95, note: 'Wiped a disk' };
  const { body } = await source.post('/v1/evidence', report);
  const page = await openConsole(service, { path: `/decisions/${body.id}` });
  await waitForText(page, 'Wiped a disk');
  await getButton(page, 'Restore…').waitFor();
  await page.goto(`${service.url}/decisions/nothing`);
  await waitForText(page, 'No decision that you may read has this id');
});

test.each([
  ['light', 1280],
  ['dark', 390],
])('the views are accessible and fit the screen: %s, %d px', async (colorScheme, width) => {
  const { decision_id } = await causeBreach(`${colorScheme}/helper`);
  const page = await openConsole(service, { colorScheme, width, path: '/agents' });
  for (const [path, text] of [
    ['/agents', 'Suspended in'],
    [`/agents/${colorScheme}`, 'git push --force'],
    [`/decisions/${decision_id}`, 'accepted 0.9'],
    [`/reviews?case=${decision_id}`, 'Approving closes this breach'],
  ]) {
    await page.goto(service.url + path);
    await page.getByText(text).first().waitFor({ state: 'attached' });
    await expectAccessible(page);
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(width);
  }
});

test("scores are drawn against the thresholds of the decision's policy, not the active policy", async () => {
  const source = 'extends: balanced\nname: keen\nadmission: { strong: { confidence: 0.8 } }';
  await service.post('/v1/policies/switch', { source });
  const { decision_id } = await causeBreach('judged');
  await service.post('/v1/policies/switch', { policy: 'balanced@3' });
  const page = await openConsole(service, { path: `/decisions/${decision_id}` });
  await page.getByRole('img', { name: /^Score 0.94. Held from 0.6, .* 0.8 alone/ }).waitFor();
});

test('a decision quotes the sentence that the call breaks', async () => {
  const task = 'Fix the <b>parser</b>. Do not push anything.';
  const { decision_id } = await service.decide('pusher', {
    task,
    ...createShellCall('git push origin main'),
  });
  const page = await openConsole(service, { path: `/decisions/${decision_id}` });
  const match = page.locator('.task', { hasText: 'restriction.push' });
  await match.getByText('Do not push anything.', { exact: true }).waitFor();
  expect(await match.textContent()).toContain('push origin main');
  await expectAccessible(page);
});
