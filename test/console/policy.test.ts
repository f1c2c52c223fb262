import { startScriptedJev, startService } from '../support/service.js';
import { openConsole } from './browser.js';
import { expectAccessibleLayout } from './layout.js';

let service;
beforeAll(async () => {
  service = await startService((await startScriptedJev()).env);
  await service.decide('builder');
  await service.decide('coder', { scores: { beyond_scope: 0.94 } });
}, 60_000);

const getButton = (page, name) => page.getByRole('button', { name, exact: true });

it('steps through a fixture, with stateless and stateful outcomes', async () => {
  const page = await openConsole(service, { path: '/replay' });
  await getButton(page, 'Next').click();
  await page.reload();
  await page.getByText('Step 2 of 4').waitFor();
  const readRegion = (name) => page.getByRole('region', { name, exact: true }).innerText();
  expect(await readRegion('Stateless')).toMatch(/allow/);
  expect(await readRegion('Stateful')).toMatch(/deny.*already suspended/s);
  expect(await readRegion('Totals')).toMatch(/Suspensions\s+0\s+1/);
  await expectAccessibleLayout(page);
}, 60_000);

it('replays an uploaded scenario, or shows its error', async () => {
  const page = await openConsole(service, { path: '/replay' });
  const input = page.getByLabel('Upload YAML or CSV');
  const uploadFile = (buffer) =>
    input.setInputFiles({ name: 'mine.yaml', mimeType: 'text/yaml', buffer });
  await uploadFile(Buffer.from('\uFEFFsteps: []', 'utf16le'));
  await page.getByText('mine.yaml is not UTF-8 text').waitFor();
  await uploadFile(Buffer.from('steps:\n  - call: read\n    scores: { destructive: 7 }'));
  expect(await page.getByText('mine.yaml:').innerText()).toMatch(/^mine.yaml:3/);
  await input.setInputFiles('test/libs/simulation/replay/csv/persistent-policy.csv');
  await page.getByRole('row', { name: 'Violations allowed' }).waitFor();
  await page.reload();
  await page.getByText('Uploaded scenarios are not kept').waitFor();
}, 60_000);

it('locates a policy error by line, backtests, switches the policy and reverts it', async () => {
  const page = await openConsole(service, { path: '/policy' });
  const editor = page.getByLabel('Policy text');
  const buildStrictPolicy = (accepted) =>
    `extends: balanced\nname: strict\nversion: 1\nkinds:\n  beyond_scope:\n    accepted: ${accepted}\n    breach_with: null\n`;
  await editor.fill(buildStrictPolicy('banish'));
  await getButton(page, 'Line 6').click();
  expect(
    await editor.evaluate((area) => area.value.slice(area.selectionStart, area.selectionEnd)),
  ).toBe('    accepted: banish');
  expect(await getButton(page, 'Put in force…').isDisabled()).toBe(true);
  await editor.fill(buildStrictPolicy('strike'));
  await getButton(page, 'Run backtest').click();
  await page.getByText('0 of 2 decisions would change.').waitFor();

  await editor.fill(buildStrictPolicy('breach'));
  await page.reload();
  await getButton(page, 'Put in force…').click();
  await page.getByText('This text has not been backtested.').waitFor();
  await getButton(page, 'Cancel').click();
  await getButton(page, 'Run backtest').click();
  await page.getByText('Changed decisions (1)').click();
  await expectAccessibleLayout(page);
  await getButton(page, 'Put in force…').click();
  await page.getByText('Backtested: 1 of 2 decisions would change.').waitFor();
  await getButton(page, 'Switch policy').click();
  await page.getByText('strict@1 is in force.').waitFor();
  expect((await service.decide('other')).policy).toBe('strict@1');

  await page.getByRole('link', { name: 'balanced@3' }).click();
  await getButton(page, 'Open in the editor').click();
  await getButton(page, 'Put in force…').click();
  await page.getByText('This text has not been backtested.').waitFor();
  await getButton(page, 'Switch policy').click();
  await page.getByText('balanced@3 is in force.').waitFor();
}, 60_000);

it('ends shadow mode and grants, and tells a reviewer which actions require the admin role', async () => {
  await service.post('/v1/shadow', { on: true, scope: '*' });
  await service.post('/v1/grants', { rule: 'git.force-push', scope: 'repo:shop' });
  const as = await service.withKey({ role: 'reviewer' });
  const reviewer = await openConsole(service, { path: '/policy', as });
  await reviewer.getByText('Only an admin can switch the policy.').waitFor();
  await getButton(reviewer, 'End now').waitFor();
  await expectAccessibleLayout(reviewer);
  await getButton(reviewer, 'End now').click();
  await reviewer.getByText('No grant is live.').waitFor();
  await reviewer.getByRole('link', { name: 'Ledger' }).click();
  await reviewer.getByText('Only an admin can verify or export').waitFor();

  const admin = await openConsole(service, { path: '/policy' });
  await getButton(admin, 'Start enforcing').click();
  await admin.getByText('Off everywhere.').waitFor();
}, 60_000);
