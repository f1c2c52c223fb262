import { formatPolicy, refundLimit } from '../libs/rules/policy.js';
import { startService } from '../support/service.js';
import { openConsole } from './browser.js';
import { expectAccessibleLayout } from './layout.js';

let service;
beforeAll(async () => void (service = await startService()));

const getButton = (page, name) => page.getByRole('button', { name, exact: true });

it("shows another admin's switch before a stale draft can replace it", async () => {
  const page = await openConsole(service, { path: '/policy' });
  await page.getByLabel('Policy text').fill('extends: balanced\nname: mine\nversion: 1\n');
  await getButton(page, 'Put in force…').click();
  const source =
    'extends: balanced\nname: theirs\nrules:\n  - { id: freeze, tools: [deploy], effect: deny }\n';
  await service.post('/v1/policies/switch', { source });
  await getButton(page, 'Switch policy').click();
  await page.getByText('another policy was put in force').waitFor();
  await getButton(page, 'Cancel').click();
  await page.getByRole('alert').getByText('+  - { id: freeze').waitFor();
  expect(await getButton(page, 'Put in force…').isDisabled()).toBe(true);
  await expectAccessibleLayout(page);
  await getButton(page, 'Go on with my text').click();
  await getButton(page, 'Put in force…').click();
  await page.getByRole('dialog').getByText('-  - { id: freeze').waitFor();
  await getButton(page, 'Switch policy').click();
  await page.getByText('mine@1 is in force.').waitFor();
});

it("shows a rule's values and counted calls, and the first of two approvals", async () => {
  const [small, , daily] = refundLimit.rules;
  const rules = [
    small,
    { ...daily, effect: 'ask', reviewers: 2, when: daily.when.replace('2000', '600') },
  ];
  await service.post('/v1/policies/switch', { source: formatPolicy({ ...refundLimit, rules }) });
  const refund = (amount) => service.decide('shop', { tool: 'refund_order', input: { amount } });
  await refund(450);
  const page = await openConsole(service, {
    path: `/decisions/${(await refund(200)).decision_id}`,
  });
  await page.getByText('history.refunds.sum.amount = 450').waitFor();
  await page.getByText('The newest calls that it counted').click();
  await page.getByRole('link', { name: 'refund_order {"amount":450}' }).waitFor();
  await getButton(page, 'Approve').click();
  await page.getByText('gave the first approval').waitFor();
  expect(await getButton(page, 'Approve').isEnabled()).toBe(true);
  await expectAccessibleLayout(page);
});
