import { readdirSync, chmodSync } from 'node:fs';
import { waitUntil, spawnProcess, standingBin, createTempDirectory } from '../support/processes.js';
import { createPage } from './browser.js';

test('standing demo --console serves sample agents, and removes its temporary files on exit', async () => {
  const TMPDIR = createTempDirectory();
  // Under root, PostgreSQL runs as another user, which needs access to this directory.
  chmodSync(TMPDIR, 0o755);
  const demo = spawnProcess(process.execPath, [standingBin, 'demo', '--console', '--print'], {
    env: { TMPDIR },
  });
  const link = await waitUntil(() => new URL(/http\S+/.exec(demo.output.stdout)[0]), 50_000);
  expect(demo.output.stdout).toContain('scores are made up');

  const page = await createPage([link.origin]);
  await page.goto(link.href);
  await page.getByText('coder is denied every call in repo:shop').waitFor();
  await page.getByText(/releaser asks to .*kubectl delete/).waitFor();
  await page.getByText('Let through by shadow mode').waitFor();
  await page.getByText('made-up-scores at').waitFor();
  await page.close();

  expect(await demo.stop('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith('standing'))).toEqual([]);
});
