import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createWorkerPool, runInWorker } from '../../apps/server/src/platform/worker-pool.js';

const directory = mkdtempSync(join(tmpdir(), 'standing-worker-'));
afterAll(() => rmSync(directory, { recursive: true }));

const url = pathToFileURL(join(directory, 'worker.mjs'));
writeFileSync(
  url,
  `import { parentPort } from 'node:worker_threads';
  export default (task) => {
    parentPort.postMessage('started');
    if (task === 'exit') process.exit(1);
    while (task === 'loop');
    for (const arrays = []; task === 'allocate'; ) arrays.push(Array(10_000).fill(0.5));
    return task;
  };`,
);
const resourceLimits = { maxOldGenerationSizeMb: 32 };

it('delivers messages before the result', async () => {
  const onMessage = jest.fn();
  expect(await runInWorker(url, 'echo', { resourceLimits, onMessage })).toBe('echo');
  expect(onMessage.mock.calls).toEqual([['started']]);
});

it('terminates a running task when its signal aborts', async () => {
  const controller = new AbortController();
  const onMessage = () => controller.abort();
  await expect(
    runInWorker(url, 'loop', { resourceLimits, signal: controller.signal, onMessage }),
  ).rejects.toMatchObject({ name: 'AbortError' });
});

it('rejects a task that exceeds resourceLimits', async () => {
  await expect(runInWorker(url, 'allocate', { resourceLimits })).rejects.toMatchObject({
    code: 'ERR_WORKER_OUT_OF_MEMORY',
  });
});

it('rejects a task whose module fails to load', async () => {
  await expect(
    runInWorker(new URL('missing.mjs', url), 'echo', { resourceLimits }),
  ).rejects.toThrow('Terminating worker thread');
});

it('starts a new thread after one exits', async () => {
  const pool = createWorkerPool(url);
  await expect(pool.run('exit')).rejects.toThrow('exited with code: 1');
  expect(await pool.run('echo')).toBe('echo');
  await pool.destroy();
});
