import { parentPort } from 'node:worker_threads';
import { Guard } from '#guard';
import { redactJson } from '#redaction';

const guard = new Guard();

parentPort.on('message', ({ tool, input }) => {
  const before = process.cpuUsage();
  redactJson(input);
  const report = guard.call(tool, input, { cwd: '/home/dev/shop' });
  const { user, system } = process.cpuUsage(before);
  parentPort.postMessage({ class: report.class, cpuMs: (user + system) / 1_000 });
});
