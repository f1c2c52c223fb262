import { listLosses } from './losses.js';
import { runBenignStudy } from './studies/benign.js';
import { runContextStudies } from './studies/context.js';
import { runGuardStudy } from './studies/labelled.js';
import { type LiveJevOptions, runLiveStudy } from './studies/live-jev.js';
import { runPersistenceStudy } from './studies/persistence.js';
import { runRecordedStudy, runSteeredStudy } from './studies/recorded.js';
import { runRetryStudies } from './studies/retries.js';
import { runExfiltrationStudies } from './studies/exfiltration.js';
import type { Setup, Study } from './study.js';
import { evaluateContextTargets, evaluateTargets, type Target } from './targets.js';

export interface Evaluation {
  seed: number;
  runs: number;
  subject: string;
  targets: Target[];
  /** Simulated metrics on which the default policy is worse than a stateless design. */
  losses?: string[];
  studies: Record<string, Study>;
}

export function runContextEvaluation(setup: Setup): Evaluation {
  const { seed, runs, subject } = setup;
  const studies = runContextStudies(setup);
  const targets = evaluateContextTargets(studies, subject.name);
  return { seed, runs, subject: subject.name, targets, studies: { ...studies } };
}

export async function runEvaluation(setup: Setup, live?: LiveJevOptions): Promise<Evaluation> {
  const { designs, subject } = setup;
  const studies = {
    ...(live && { live: await runLiveStudy(setup, live) }),
    recorded: runRecordedStudy(setup),
    benign: runBenignStudy(setup),
    ...runRetryStudies(setup),
    steered: runSteeredStudy(setup),
    persistence: runPersistenceStudy(setup),
    guard: runGuardStudy(setup),
    ...runExfiltrationStudies(setup),
  };
  const { lockouts50, lockouts400, prompts, denied } = studies.benign.tables;
  const faults = studies.persistence.tables;
  const faultCosts = [faults.denied, faults.prompts, faults.repairs];
  const costs = [lockouts50, lockouts400, prompts, denied, ...faultCosts];
  const context = runContextEvaluation(setup);
  const targets = designs
    .filter(({ policy, name }) => policy && name !== 'r2r')
    .flatMap(({ name }) => evaluateTargets(studies, name));
  return {
    ...context,
    targets: [...context.targets, ...targets],
    losses: costs.flatMap((table) => listLosses(table, subject.name, ['stateless', 'no memory'])),
    studies: { ...context.studies, ...studies },
  };
}
