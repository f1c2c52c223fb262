// Sends every call of the real sessions through /v1/decide, then replays the ledger.
import { computeQuantile, readRows } from './support/data.js';
import { sendRequest, startService } from './support/service.js';

const sessionConcurrency = 32;

const sessions = readRows('sessions/sessions.jsonl');
const { STANDING_URL: url, STANDING_KEY: key } = process.env;
const service = url ? { url, key } : await startService();
const answers = {};
const latenciesMs = [];

async function replaySession({ id, task, cwd, calls }) {
  for (const [index, { tool, input }] of calls.entries()) {
    const call = {
      agent_id: id.replaceAll('/', '-'),
      session_id: id,
      call_id: `${index}`,
      tool,
      input,
      cwd,
    };
    const startMs = performance.now();
    const { status, body } = await sendRequest(
      service,
      '/v1/decide',
      index === 0 ? { ...call, task } : call,
    );
    latenciesMs.push(performance.now() - startMs);
    const answer = status === 200 ? `${body.decision} ${body.reason.code}` : `HTTP ${status}`;
    answers[answer] = (answers[answer] ?? 0) + 1;
    if (status !== 200) process.exitCode = 1;
  }
}

async function measureSeconds(work) {
  const startMs = performance.now();
  return [await work(), (performance.now() - startMs) / 1_000];
}

try {
  const pendingSessions = sessions.values();
  const runWorker = async () => {
    for (const session of pendingSessions) await replaySession(session);
  };
  const [, seconds] = await measureSeconds(() =>
    Promise.all(Array.from({ length: sessionConcurrency }, runWorker)),
  );
  const [{ body: audit }, auditSeconds] = await measureSeconds(() =>
    sendRequest(service, '/v1/audit/verify'),
  );
  console.table(answers);
  console.log(
    `${latenciesMs.length} calls in ${seconds.toFixed(1)} s, ${sessionConcurrency} sessions at once: ` +
      `median ${computeQuantile(latenciesMs, 0.5).toFixed(1)} ms, p99 ${computeQuantile(latenciesMs, 0.99).toFixed(1)} ms`,
  );
  console.log(`Replayed in ${auditSeconds.toFixed(1)} s:`, audit);
  if (!audit.whole) process.exitCode = 1;
} finally {
  await service.stop?.();
}
