import { truncateText } from '#common/text';
import { replayLimits, type ReplayRequest, type ReplayResult } from '#contract';
import type { Scenario } from '#simulation/replay';
import { loadScenarios, loadStrategies, parseScenario, runScenario } from '#simulation/replay';
import { toReplayResponse } from './replay.responses.js';

export type ReplayOutput = { results: ReplayResult[] } | { fault: string };

const maxErrorLength = 2_000;

function parseUpload({ text, file_name }: ReplayRequest): Scenario {
  const scenario = parseScenario(text.replace(/^\uFEFF/, ''), file_name);
  if (scenario.steps.length <= replayLimits.steps) return scenario;
  throw new Error(
    `${file_name}: over the limit of ${replayLimits.steps} steps: use standing replay.`,
  );
}

export default function replayScenarios(upload: ReplayRequest | undefined): ReplayOutput {
  const strategies = loadStrategies();
  const replayScenario = (scenario: Scenario): ReplayResult =>
    toReplayResponse(runScenario(scenario, strategies));
  if (!upload) return { results: loadScenarios().map(replayScenario) };
  try {
    return { results: [replayScenario(parseUpload(upload))] };
  } catch (error) {
    return { fault: truncateText((error as Error).message, maxErrorLength) };
  }
}
