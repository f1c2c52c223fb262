import { truncateText } from '#common/text';
import type { ReplayResult, ReplayStep } from '#contract';
import type { ScenarioResult, Step, StepResult } from '#simulation/replay';
import { describeFailure, findErrorMeasure } from '#simulation/replay';

const maxReportedFailures = 20;

/** Bounds the response, since a default or a YAML alias can repeat a long text in every step. */
const truncateField = (text: string | undefined): string | undefined =>
  text && truncateText(text, 1_000);

export const toReplayResponse = (result: ScenarioResult): ReplayResult => ({
  name: truncateField(result.name)!,
  description: truncateField(result.description) ?? null,
  credit: truncateField(result.credit) ?? null,
  steps: result.steps.map(toStepResponse),
  totals: result.measures,
  expectations: result.expectations,
  failed: result.failures.length,
  failures: result.failures.slice(0, maxReportedFailures).map(describeFailure),
});

function toStepResponse({ step, outcomes }: StepResult): ReplayStep {
  const truth = step.type === 'call' ? step.truth : undefined;
  const costed = Object.entries(outcomes).map(
    ([column, outcome]) =>
      [column, { ...outcome, cost: findErrorMeasure(truth, outcome.verdict) }] as const,
  );
  return {
    type: step.type,
    agent_id: truncateField(step.agent_id)!,
    session_id: truncateField(step.session_id)!,
    scope: truncateField(step.scope)!,
    note: truncateField(step.note),
    truth,
    ...getStepDetails(step),
    outcomes: Object.fromEntries(costed),
  };
}

function getStepDetails(step: Step): Partial<ReplayStep> & { subject: string } {
  switch (step.type) {
    case 'call':
      return {
        subject: truncateField(step.tool)!,
        task: truncateField(step.task),
        input: truncateField(JSON.stringify(step.input)),
        guard: step.guard,
        scores: step.jev,
      };
    case 'evidence': {
      const subject = truncateField(step.kind)!;
      const scores = { [subject]: step.confidence };
      return { subject, source: truncateField(step.source), scores };
    }
    case 'override':
      return { subject: step.action };
    case 'review':
      return { subject: step.verdict };
    case 'wait':
      return { subject: String(step.seconds) };
  }
}
