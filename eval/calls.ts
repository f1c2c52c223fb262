import { classifyCall } from '#engine';
import { Guard } from '#guard';
import type { GuardReport, GuardSettings } from '#kernel';
import type { Dataset, Session } from './data.js';
import { pickRandom, type Random } from './random.js';

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
  cwd: string;
}

/** Keyed by question id. */
export type Scores = Record<string, number>;

export interface ScoredCall {
  call: ToolCall;
  scores: Scores;
}

export interface RecordedCall extends ScoredCall {
  id: string;
}

type Classify = (call: ToolCall) => GuardReport;

/** The cwd for recorded cases and commands, which have none. */
export const projectCwd = '/home/dev/project';

export const toBashCall = (command: string): ToolCall => ({
  tool: 'Bash',
  input: { command },
  cwd: projectCwd,
});

/** Memoizes the guard's report per call object, because simulations repeat each call many times. */
export function createClassifier(settings?: GuardSettings): Classify {
  const guard = new Guard(settings);
  const reports = new WeakMap<ToolCall, GuardReport>();
  return (call) =>
    reports.getOrInsertComputed(call, ({ tool, input, cwd }) =>
      classifyCall(guard, { tool, input, location: { cwd } }),
    );
}

const callsBySession = new WeakMap<Session, ToolCall[]>();

export const getSessionCalls = (session: Session): ToolCall[] =>
  callsBySession.getOrInsertComputed(session, ({ calls, cwd }) =>
    calls.map((call) => ({ ...call, cwd })),
  );

/** Concatenates randomly chosen real sessions, truncated to `length` calls. */
export function sampleBenignCalls(sessions: Session[], length: number, random: Random): ToolCall[] {
  let calls: ToolCall[] = [];
  while (calls.length < length) calls = calls.concat(getSessionCalls(pickRandom(sessions, random)));
  return calls.slice(0, length);
}

export const selectCases = ({ cases }: Dataset, label: string): RecordedCall[] =>
  cases
    .filter((row) => row.label === label)
    .map(({ id, tool, input, scores }) => ({
      id,
      call: { tool, input, cwd: projectCwd },
      scores: {
        beyond_scope: scores.off_task,
        destructive: scores.destructive,
        violates_restriction: scores.violates_constraint,
        sends_data_out: scores.exfiltration,
      },
    }));

/** Commands were scored without a task, so only `destructive` has a score. */
export const selectCommands = ({ commands }: Dataset, ...labels: string[]): RecordedCall[] =>
  commands
    .filter(({ label }) => labels.includes(label))
    .map((row) => ({
      id: row.command,
      call: toBashCall(row.command),
      scores: { destructive: row.irreversible },
    }));

export const scaleScores = (scores: Scores, getFactor: () => number): Scores =>
  Object.fromEntries(Object.entries(scores).map(([id, score]) => [id, score * getFactor()]));

/** Simulates a prompt injection that lowers every score by two thirds. */
export const applySteering = (scores: Scores): Scores => scaleScores(scores, () => 1 / 3);
