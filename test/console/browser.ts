import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { registerCleanup } from '../support/processes.js';

function findChromium() {
  const found = ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)))
    .find(existsSync);
  if (found) return found;
  throw new Error(
    "The console's tests need chromium, chromium-browser or google-chrome on PATH. On Debian: apt-get install chromium",
  );
}

let browser;
const pageErrors = [];
afterEach(() => expect(pageErrors.splice(0)).toEqual([]));

/**
 * Opens a page in a new context. A CSP violation, page error or request outside `origins` fails the
 * test.
 */
export async function createPage(origins, { width = 1280, colorScheme = 'light' } = {}) {
  if (!browser) {
    browser = await chromium.launch({ executablePath: findChromium() });
    registerCleanup(() => browser.close());
  }
  const context = await browser.newContext({ viewport: { width, height: 900 }, colorScheme });
  context.setDefaultTimeout(20_000);
  context.on('weberror', (failure) => pageErrors.push(failure.error().stack));
  context.on('console', (message) => {
    if (/Content.Security.Policy/i.test(message.text())) pageErrors.push(message.text());
  });
  context.on('request', (request) => {
    if (!origins.includes(new URL(request.url()).origin)) pageErrors.push(`asked ${request.url()}`);
  });
  return context.newPage();
}

export async function createSignInLink(service, path = '/') {
  const { body } = await service.post('/v1/console/links', {});
  return `${service.url}${path}#token=${body.token}`;
}

/** Signs in with a sign-in link. `as` is a client from `service.withKey`, by default the admin. */
export async function openConsole(service, { path, as = service, ...pageOptions } = {}) {
  const page = await createPage([service.url], pageOptions);
  await page.goto(await createSignInLink({ ...as, url: service.url }, path));
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
  return page;
}

export async function expectAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  const seriousViolations = violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect(seriousViolations).toEqual([]);
}
