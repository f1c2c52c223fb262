// Each caller of the engine, as a function from a conformance case to the verdicts of its calls.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { classifyCall, MemoryLedger } from '#engine';
import { Guard } from '#guard';
import { findTranscripts } from '#integrations/transcripts';
import { initialGlobalState, initialState } from '#kernel';
import { loadPolicy } from '#policy';
import { runHistory, HistoryScorer } from '#simulation/history';
import { loadStrategies, parseScenario, runScenario, ScoreCache } from '#simulation/replay';
import { createEngineFactory } from '../../../eval/engine-governor.js';
import { MemoryStanding } from '../../../libs/engine/src/public.js';
import { ChainReplay } from '../../../libs/simulation/src/backtest/chain-replay.js';
import { CommandTranslator } from '../../../libs/simulation/src/backtest/command-translator.js';
import { waitUntil, createTempDirectory } from '../../support/processes.js';
import { createUniqueName } from '../../support/service.js';
import { createTranscriptDirectory, createCallEntry } from '../simulation/history/helpers.js';

const policy = loadPolicy('balanced');
const cwd = '/home/dev/shop';
const tool = 'Bash';

const classifyCommand = (command) =>
  classifyCall(new Guard(), { tool, input: { command }, location: { cwd } });

/** Calls `decide` for each step in order, after `restore` where the step follows a repair. */
async function collectVerdicts(steps, restoreAgent, decide) {
  const verdicts = [];
  for (const step of steps) {
    if (step.followsRestore) await restoreAgent();
    verdicts.push(await decide(step));
  }
  return verdicts;
}

export function runOnServer(steps, { service }) {
  const agent = createUniqueName();
  const restoreAgent = async () => {
    await service.override(agent, 'restore');
    await waitUntil(async () => expect((await service.events(agent)).at(-1).type).toBe('repair'));
  };
  return collectVerdicts(steps, restoreAgent, async ({ command, session_id }) => {
    const reply = await service.decide(agent, { session_id, tool, input: { command }, cwd });
    return reply.decision;
  });
}

export function runEmbedded(steps) {
  const standing = new MemoryStanding(policy);
  return collectVerdicts(
    steps,
    () => standing.restore('agent'),
    ({ command, session_id, scores }) =>
      standing.decide({ agent_id: 'agent', session_id, tool, input: { command }, cwd }, scores)
        .verdict,
  );
}

export function runInEvaluation(steps) {
  const governor = createEngineFactory(policy)();
  return collectVerdicts(
    steps,
    () => governor.restore(),
    ({ command, session_id, scores }) => {
      const call = { tool, input: { command }, cwd };
      return governor.decide(call, scores, { agent_id: 'agent', session_id, scope: 'first' })
        .verdict;
    },
  );
}

export function runAsScenario(steps) {
  const scenarioSteps = steps.flatMap(({ command, session_id, scores, followsRestore }) => [
    ...(followsRestore ? [{ override: 'restore' }] : []),
    {
      call: tool,
      session_id,
      input: { command },
      ...(scores ? { scores } : { jev: 'off' }),
    },
  ]);
  const scenario = parseScenario(stringify({ name: 'case', steps: scenarioSteps }), 'case.yaml');
  const results = runScenario(scenario, loadStrategies()).steps;
  return results.flatMap(({ outcomes }) => outcomes.balanced.verdict ?? []);
}

/** A history reports totals, so a call's verdict is the total that grows when the call is added. */
export async function runAsHistory(steps, { jevSettings }) {
  const cache = new ScoreCache(join(createTempDirectory(), 'scores.jsonl'));
  const entries = [];
  let previous = { allowed: 0, denied: 0 };
  return collectVerdicts(
    steps,
    // A history restores the agent at the start of every session.
    () => {},
    async ({ command, session_id }) => {
      entries.push(createCallEntry(session_id, entries.length, command));
      const sessions = Object.groupBy(entries, ({ sessionId }) => `${sessionId}.jsonl`);
      const { transcripts } = await findTranscripts([createTranscriptDirectory(sessions)]);
      const history = { transcripts, policy, own: {} };
      const scorer = jevSettings && new HistoryScorer(history, jevSettings, cache);
      await scorer?.fetchScores(() => {});
      const { totals } = await runHistory(history, scorer);
      const { allowed, denied } = previous;
      previous = totals;
      return totals.allowed > allowed ? 'allow' : totals.denied > denied ? 'deny' : 'ask';
    },
  );
}

/** Records under a policy that judges every call, then backtests `balanced` on those events. */
export function runAsBacktest(steps) {
  const recorded = {
    ...policy,
    jev: { ...policy.jev, skip_read_only: false, skip_refused: false },
  };
  const ledger = new MemoryLedger(recorded);
  const chain = new ChainReplay('agent', initialState, policy);
  const revision = new CommandTranslator(recorded, policy);
  const now = Date.now();
  const replayEvent = (event) =>
    event &&
    chain.addEvent(event, undefined, undefined, revision, {
      now,
      policy,
      globalState: initialGlobalState,
    }).event;
  const target = { agent_id: 'agent', scope: 'default' };
  const by = { key_id: 'test', name: 'operator' };
  const restoreAgent = () => {
    replayEvent(ledger.record({ type: 'override', action: 'restore', ...target, by }, now));
    replayEvent(ledger.record({ type: 'repair', agent_id: 'agent' }, now));
  };
  return collectVerdicts(steps, restoreAgent, ({ command, session_id, scores }) => {
    const call = { ...target, session_id, tool, guard: classifyCommand(command) };
    const judgment = { status: 'answered', model: 'mock', wording: 'mock', scores };
    return replayEvent(ledger.decideCall(call, now, scores && (() => judgment))).verdict;
  });
}
