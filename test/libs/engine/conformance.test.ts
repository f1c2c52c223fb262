import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { startScriptedJev, startService } from '../../support/service.js';
import * as callers from './callers.js';

const cases = parse(readFileSync(join(__dirname, 'conformance.yaml'), 'utf8'));
const zeroScores = { violates_restriction: 0, beyond_scope: 0, destructive: 0 };

let jev;
let withJudge;
let withoutJudge;

beforeAll(async () => {
  const mock = await startScriptedJev();
  jev = mock.jev;
  const jevSettings = { apiKey: jev.apiKey, baseUrl: jev.url };
  withJudge = {
    service: await startService({ ...mock.env, STANDING_JEV_DEADLINE_MS: '30000' }),
    jevSettings,
  };
  withoutJudge = { service: await startService() };
}, 120_000);

function expandSteps({ judge, steps }) {
  let sessionCount = 1;
  return steps.flatMap((step, index) => {
    if (step === 'restore') return [];
    const followsRestore = steps[index - 1] === 'restore';
    if (followsRestore) sessionCount++;
    const scores = judge ? { ...zeroScores, ...step.scores } : undefined;
    return { ...step, scores, followsRestore, session_id: `s${sessionCount}` };
  });
}

describe.each(Object.entries(callers))('%s', (_name, runCase) => {
  it.each(cases.map((testCase) => [testCase.title, testCase]))('%s', async (_title, testCase) => {
    const steps = expandSteps(testCase);
    jev.score(
      ({ state }) => steps.find(({ command }) => command === state.call.input.command).scores,
    );
    const verdicts = await runCase(steps, testCase.judge ? withJudge : withoutJudge);
    expect(verdicts).toEqual(steps.map(({ verdict }) => verdict));
  });
});
