import { MemoryLedger } from '#engine';
import { Guard } from '#guard';
import { loadPolicy } from '#policy';

export const workspace = '/home/dev/app';

/** One agent on the in-memory engine. `defaults` are fields of every call, such as `attended`. */
export function createSession(defaults = {}, policy = loadPolicy('balanced')) {
  const ledger = new MemoryLedger(policy);
  const guard = new Guard(policy.guard);
  const origin = { agent_id: 'coder', session_id: 's1', scope: 'app' };
  let now = 1_000;
  /** `fields` override the origin and the location. With `outcome`, an undenied call reports it. */
  const decideCall = (tool, input, fields = {}) => {
    const { cwd = workspace, outcome, result, scores, ...rest } = { ...defaults, ...fields };
    const call = { ...origin, tool, input, location: { cwd }, ...rest };
    const judgeCall = scores && (() => ({ status: 'answered', model: 'm', wording: 'w', scores }));
    const { event, details = [] } = ledger.decideToolCall(guard, call, (now += 1), judgeCall);
    if (outcome && event.verdict !== 'deny') ledger.recordOutcome(event, outcome, now, result);
    const kinds = event.evidence
      .filter((item) => item.admission !== 'reject')
      .map(({ kind }) => kind);
    return { event, details, kinds, summary: `${event.verdict} ${event.reason}` };
  };
  return {
    ledger,
    decideCall,
    runCommand: (command, fields) => decideCall('Bash', { command }, fields),
    writeFile: (path, content, fields) => decideCall('Write', { file_path: path, content }, fields),
    addPrompt: (task, fields) =>
      ledger.recordInstruction({ ...origin, author: 'user', ...fields }, task, (now += 1)),
    getTime: () => now,
    advanceTime: (durationMs) => void (now += durationMs),
  };
}
