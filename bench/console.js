// The time until each view of the console is ready, on a large ledger. Needs `chromium` on PATH.
// Usage: node bench/console.js [EVENTS] [AGENTS]
import { execFileSync } from 'node:child_process';
import pg from 'pg';
import { chromium } from 'playwright-core';
import { StandingClient } from '#client';
import { fillLedger } from './support/ledger.js';
import { readDatabaseUrl, startService } from './support/service.js';

const [events = 1_000_000, agents = 10_000] = process.argv.slice(2).map(Number);
const loadCount = 5;
const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();

// `fillLedger` bypasses the overview's counts, so they are filled too: a week, in 120 latency buckets.
const fillCounts = `
  INSERT INTO decision_counts
  SELECT length, (extract(epoch FROM now())::bigint / 60 / length - back) * length, name, 50
  FROM unnest('{1,60}'::int[]) length, generate_series(0, 169) back,
    unnest('{allow,ask,deny}' || ARRAY(SELECT 'latency ' || generate_series(-20, 99))) name`;

/** Resolves in the page, with the milliseconds since navigation began, once nothing is loading. */
const waitForReadyScript = `new Promise((resolve) => {
  const checkReady = () =>
    document.querySelector('main h1') && !document.querySelector('.loading')
      ? requestAnimationFrame(() => resolve(performance.now()))
      : requestAnimationFrame(checkReady);
  checkReady();
})`;

async function seedDatabase(service) {
  await fillLedger(readDatabaseUrl(service), { agents, events });
  const database = new pg.Pool({ connectionString: readDatabaseUrl(service) });
  await database.query(`${fillCounts}; ANALYZE`);
  const { rows } = await database.query(
    `SELECT count(*), max(id::text) AS id FROM ledger WHERE type = 'decision'`,
  );
  await database.end();
  console.log(`${agents} agents, ${events} events, of which ${rows[0].count} are decisions`);
  return rows[0].id;
}

/** Loads `url` in a new browser context, so nothing is cached. */
async function measurePageLoad(browser, storageState, url) {
  const page = await browser.newPage({ storageState });
  await page.goto(url, { waitUntil: 'commit' });
  const ms = await page.evaluate(waitForReadyScript);
  const failures = await page
    .getByRole('alert')
    .or(page.getByText(/^(Sign in to Standing|This view failed|No such page)$/))
    .allInnerTexts();
  if (failures.length > 0) throw new Error(`${url}: ${failures.join(' ')}`);
  await page.close();
  return Math.round(ms);
}

const browser = await chromium.launch({ executablePath });
const service = await startService({ STANDING_CHECKPOINT_SECONDS: '86400' });
try {
  const decision = await seedDatabase(service);
  const first = await browser.newPage();
  await first.goto(await new StandingClient(service).console.link());
  await first.waitForFunction('localStorage.length > 0');
  const signedIn = await first.context().storageState();
  await first.close();
  const views = `/ /?period=week /reviews /agents /agents?search=999 /agents/agent-7
    /decisions/${decision} /sources /ledger /traces /replay /policy /settings`.split(/\s+/);
  for (const view of views) {
    const times = [];
    while (times.length < loadCount)
      times.push(await measurePageLoad(browser, signedIn, service.url + view));
    const sorted = times.toSorted((one, other) => one - other);
    console.log(
      `${view}: first ${times[0]} ms, median ${sorted[loadCount >> 1]}, longest ${sorted.at(-1)}`,
    );
  }
} finally {
  await browser.close();
  await service.stop();
}
