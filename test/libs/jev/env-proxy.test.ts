import { once } from 'node:events';
import { createServer } from 'node:http';
import { registerCleanup, spawnProcess, projectRoot } from '../../support/processes.js';

async function startTextServer(text) {
  const server = createServer((_, response) => response.end(text)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  registerCleanup(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

it('reaches Jev through the proxy that Node is told to use', async () => {
  const [direct, proxy] = [await startTextServer('direct'), await startTextServer('proxied')];
  const script = `import { fetchWithHttpAgent } from './dist/libs/jev/src/http-fetch.js';
    console.log(await (await fetchWithHttpAgent('${direct}')).text());`;
  const { stdout } = await spawnProcess(process.execPath, ['--input-type=module', '-e', script], {
    cwd: projectRoot,
    env: { NODE_USE_ENV_PROXY: '1', http_proxy: proxy, no_proxy: '', NO_PROXY: '' },
  }).ended;
  expect(stdout).toBe('proxied\n');
});
