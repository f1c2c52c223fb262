// The service's memory under full load from 100,000 agents: `node bench/memory.js DATA [MINUTES]`.
import { measureThroughput, loadRealCalls, readResidentMegabytes } from './support/load.js';
import { sendRequest, startService } from './support/service.js';

const minutes = Number(process.argv[3] ?? 10);
const calls = loadRealCalls(100_000);
const service = await startService();
const peaksByMinute = [];
try {
  const { body } = await sendRequest(service, '/v1/keys', { role: 'gateway' });
  const startMs = performance.now();
  const sampler = setInterval(() => {
    const minute = Math.floor((performance.now() - startMs) / 60_000);
    peaksByMinute[minute] = Math.max(
      peaksByMinute[minute] ?? 0,
      Math.round(readResidentMegabytes(service.pid)),
    );
  }, 250);
  const target = { url: service.url, key: body.key, path: '/v1/decide' };
  const load = { connections: 64, seconds: Math.round(minutes * 60) };
  const { requests, perSecond } = await measureThroughput(target, calls, load).finally(() =>
    clearInterval(sampler),
  );
  console.log(`${requests} decisions, ${Math.round(perSecond)} a second`);
  console.log(`Peak resident MB in each minute: ${peaksByMinute.join(', ')}`);
} finally {
  await service.stop();
}
