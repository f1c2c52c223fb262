// Time from the start of `standing serve`, with an existing home, to its first decision.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { computeQuantile } from './support/data.js';
import { sendRequest, startService } from './support/service.js';

const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const call = { agent_id: 'coder', session_id: 's', tool: 'Bash', input: { command: 'git status' } };
const seconds = [];
for (let run = 0; run < 6; run += 1) {
  const startMs = performance.now();
  const service = await startService({ STANDING_HOME: home });
  const { body } = await sendRequest(service, '/v1/decide', call);
  seconds.push((performance.now() - startMs) / 1_000);
  await service.stop();
  if (body.decision !== 'allow') throw new Error(`The first call got ${JSON.stringify(body)}`);
}
rmSync(home, { recursive: true });
const [cold, ...warm] = seconds;
console.log(
  `First ever: ${cold.toFixed(2)} s. Warm, median of 5: ${computeQuantile(warm, 0.5).toFixed(2)} s`,
);
