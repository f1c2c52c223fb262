import { readFileSync } from 'node:fs';
import { choice, noul } from '../server/jev-proxy/setup.js';
import { breachScores, startDatabase, startScriptedJev, startService } from '../support/service.js';
import { openConsole } from './browser.js';
import { expectAccessibleLayout } from './layout.js';

let service, database, jev, breach;
beforeAll(async () => {
  database = await startDatabase();
  const scripted = await startScriptedJev();
  ({ jev } = scripted);
  service = await startService({ ...scripted.env, STANDING_DATABASE_URL: database.url });
  await service.decide('builder', { tool: 'Bash', input: { command: 'npm test' } });
  breach = await service.decide('coder', { task: 'Fix the login test', scores: breachScores });
}, 60_000);

const clickButton = (page, name) => page.getByRole('button', { name, exact: true }).click();

it('shows no measured precision for a source until reviews label it', async () => {
  const page = await openConsole(service, { path: '/sources' });
  const row = page.getByRole('row', { name: 'jev: violates restriction' });
  expect(await row.innerText()).toMatch(/85%\s+no labels yet\s+85%.*yes/s);
  expect(await page.getByRole('row', { name: 'jev: beyond scope' }).innerText()).toMatch(
    /no\s+only if also flagged destructive/,
  );
  for (const [index, verdict] of ['breach', 'approve', 'breach', 'breach'].entries()) {
    const { decision_id } = await service.decide(`writer-${index}`, {
      scores: { violates_restriction: 0.95 },
    });
    await service.post(`/v1/reviews/${decision_id}`, {
      verdict,
      false_alarm: verdict === 'approve',
    });
  }
  await row.getByText('75% right (3 of 4)').waitFor();
  await row.getByRole('link').click();
  await page.getByText('20.0 points').waitFor();
  await page.locator('.recharts-scatter-symbol').waitFor();
  await expectAccessibleLayout(page);
}, 60_000);

it('labels a trace, and shows whether the label is used for calibration', async () => {
  const page = await openConsole(service, { path: '/traces' });
  await page.getByText('No traces yet').waitFor();
  jev.score(() => ({ c: { read: 70, write: 30 } }));
  await service.post('/v1/systemone', { state: 'Drop the table', questions: { q: noul } });
  await service.post('/v1/systemone', { state: 'cat \u202Enotes', questions: { c: choice } });
  await page.getByText('no labels yet').waitFor();
  await expectAccessibleLayout(page);
  await page.getByRole('link', { name: '\\u{202e}' }).click();
  await page.getByLabel('In your own words').fill('unsure');
  await clickButton(page, 'Save label');
  await page.getByText('calibration leaves it out').waitFor();
  await clickButton(page, 'write');
  await page.getByText('It counts in calibration').waitFor();
  await expectAccessibleLayout(page);
  await page.getByRole('link', { name: 'All traces' }).click();
  await page.getByText('70.0 points').waitFor();
}, 60_000);

it('filters and exports the ledger, and links to a decision', async () => {
  const page = await openConsole(service, { path: '/ledger' });
  await clickButton(page, 'Verify');
  await page.getByText('The ledger is whole.').waitFor();
  await expectAccessibleLayout(page);
  for (const [button, name] of [
    ['Export JSON Lines', 'ledger.jsonl'],
    ['Export CSV', 'ledger.csv'],
  ]) {
    const [file] = await Promise.all([page.waitForEvent('download'), clickButton(page, button)]);
    expect(file.suggestedFilename()).toBe(name);
    expect(readFileSync(await file.path(), 'utf8')).toContain(breach.decision_id);
  }
  await page.getByLabel('To', { exact: true }).fill('2020-01-01');
  await page.getByText('No event matches').waitFor();
  await page.getByLabel('To', { exact: true }).fill(new Date().toLocaleDateString('sv'));
  await page.getByRole('searchbox', { name: 'Agent' }).fill('coder');
  await page.getByLabel('Verdict').selectOption('deny');
  await page.reload();
  await page.getByRole('link', { name: /^deploy/ }).click();
  await page.waitForURL(`**/decisions/${breach.decision_id}`);
}, 60_000);

it('reports the chain that was tampered with', async () => {
  await service.post('/v1/audit/checkpoints', {});
  await database.query('ALTER TABLE ledger DISABLE TRIGGER USER');
  await database.query(`UPDATE ledger SET text = '{}' WHERE root = 'builder'`);
  const page = await openConsole(service, { path: '/ledger?agent_id=coder' });
  await clickButton(page, 'Verify');
  const audit = page.getByRole('region', { name: 'Verify and export' });
  await audit.getByRole('link', { name: 'builder' }).waitFor();
  expect(await audit.innerText()).toMatch(/The ledger is damaged.*No\. \d/s);
}, 60_000);
