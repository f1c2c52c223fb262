import type { StandingClient } from '#client';
import { resolvePackagePath } from '#config/installation';
import type { Decision } from '#contract';
import { formatRestoreCommand } from '#contract/messages';
import { getStepScores, loadScenario, type Step } from '#simulation/replay';
import type { RecordedJev } from '../../demo/recorded-jev.js';
import { seedDemoData } from '../../demo/seed.js';
import { withTemporaryService } from '../../demo/temporary-service.js';
import { waitForStopSignal } from '../../stop-signal.js';
import { type LinkOptions, showLink } from '../console/handlers.js';

export const runDemo = (options: LinkOptions & { console?: boolean }): Promise<void> =>
  options.console ? runConsoleDemo(options) : runScenarioDemo();

async function runConsoleDemo(options: LinkOptions): Promise<void> {
  console.log(`Filling a throwaway service with sample agents.
Their calls and scores are made up: Jev is not asked, and nothing leaves this machine.`);
  const stopped = waitForStopSignal();
  await withTemporaryService('made-up-scores', async (service) => {
    await seedDemoData(service);
    await showLink(await service.client.console.link(), options);
    console.log('Press Ctrl-C to stop it and delete its data.');
    await stopped;
  });
}

async function runScenarioDemo(): Promise<void> {
  const { steps, credit } = loadScenario(resolvePackagePath('fixtures', 'three-acts.yaml'));
  console.log(`Three acts on a throwaway service with its own PostgreSQL.
The scores are recorded, not live: Jev is not asked, and nothing leaves this machine.
${credit}`);
  // Ignore termination signals: the demo is short and must finish its cleanup.
  void waitForStopSignal();
  await withTemporaryService('recorded-scores', async ({ client, jev }) => {
    for (const step of steps)
      console.log(`\n${step.note}\n  ${(await runStep(step, client, jev)).join('\n  ')}`);
  });
  console.log('\nTo compare this with a gate that forgets, on more scenarios: standing replay');
}

async function runStep(step: Step, client: StandingClient, jev: RecordedJev): Promise<string[]> {
  const { agent_id, session_id, scope } = step;
  if (step.type === 'override') {
    const { action } = step;
    const { status } = await client.override({ agent_id, scope, action, reason: 'Checked' });
    return [`$ ${formatRestoreCommand(agent_id, scope)}`, status];
  }
  if (step.type !== 'call')
    throw new Error(
      `${step.origin}: the demo supports only call and override steps, not ${step.type}`,
    );
  const { tool, task } = step;
  const input = step.input as Record<string, unknown>;
  jev.scores = getStepScores(step);
  const decision = await client.decide({ agent_id, session_id, scope, task, tool, input });
  return [`Call       ${tool} ${JSON.stringify(input)}`, ...formatDecision(decision, jev.scores)];
}

function formatDecision(
  { decision, reason, evidence, relations }: Decision,
  recorded: Record<string, number>,
): string[] {
  const scores = evidence
    .filter(({ kind }) => kind in recorded)
    .map(({ kind, confidence, admission }) => `${kind} ${confidence} (${admission})`);
  const { trust, delegation, authorization, supervision } = relations;
  return [
    `Evidence   ${scores.join(', ') || 'none needed'}`,
    `Decision   ${decision.toUpperCase()} (${reason.code})`,
    `Relations  trust ${trust}, delegation ${delegation}, authorization ${authorization}${supervision ? ', supervised' : ''}`,
  ];
}
