// Sends the airline conversations through the HTTP API under examples/policies/airline.yaml.
// Usage: node bench/airline.js DATA. Exits 1 unless exactly the violating calls are denied.
import { fileURLToPath } from 'node:url';
import { readRows } from './support/data.js';
import { sendChecked, startService } from './support/service.js';

const conversations = readRows('airline/airline.jsonl');
const policyPath = fileURLToPath(new URL('../examples/policies/airline.yaml', import.meta.url));
const service = await startService({ STANDING_POLICY: policyPath });
const counts = { allow: 0, ask: 0, deny: 0, mismatches: 0 };
try {
  for (const { id, events } of conversations) {
    const origin = { agent_id: 'airline', session_id: id };
    for (const { type, text, tool, input, result, failed, violations } of events) {
      if (type === 'prompt') {
        await sendChecked(service, '/v1/instructions', { ...origin, task: text });
        continue;
      }
      const reply = await sendChecked(service, '/v1/decide', { ...origin, tool, input });
      const { decision, decision_id, reason, rules = [] } = reply;
      counts[decision] += 1;
      const isExpected =
        violations.length > 0
          ? decision === 'deny' && `${rules.toSorted()}` === `${violations.toSorted()}`
          : decision === 'allow';
      if (!isExpected) {
        counts.mismatches += 1;
        console.error(id, tool, violations, decision, reason);
      }
      const outcome = decision !== 'allow' ? 'blocked' : failed ? 'failed' : 'executed';
      const report = { decision_id, outcome, ...(decision === 'allow' && { result }) };
      await sendChecked(service, '/v1/outcomes', report);
    }
  }
} finally {
  await service.stop();
}
console.log(counts);
process.exitCode = counts.mismatches > 0 ? 1 : 0;
