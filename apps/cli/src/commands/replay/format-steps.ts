// Short labels for a scenario step and its outcome.
import type { ReasonCode } from '#kernel';
import type { CallStep, Step, StepOutcome } from '#simulation/replay';
import { findErrorMeasure, getStepScores } from '#simulation/replay';

const shortReasons: Partial<Record<ReasonCode, string>> = {
  authorization_suspended: 'suspended',
  outside_limits: 'limited',
  first_offence: 'strike',
  uncorroborated: 'strike',
  delegation_degraded: 'degraded',
  suspended_elsewhere: 'elsewhere',
  under_warning: 'warned',
  judge_unavailable: 'Jev failed',
  no_judge: 'no judge',
  external_effect: 'external',
  stopped_earlier: 'repeated',
};

export function formatStepOutcome(step: Step, outcome: StepOutcome): string {
  const { verdict, reason, mark, admission, change } = outcome;
  if (step.type === 'call' && verdict && reason) {
    const isWrong = verdict !== 'ask' && findErrorMeasure(step.truth, verdict) !== undefined;
    const shortReason = reason === 'flagged' && mark === 'strike' ? 'strike' : shortReasons[reason];
    return `${verdict}${isWrong ? '!' : ''}${reason === 'clear' ? '' : ` ${shortReason ?? reason}`}`;
  }
  if (admission) return mark === 'none' ? admission : `${admission} ${mark}`;
  if (change) return change;
  return step.type === 'override' && step.action === 'revoke' && outcome.delegation === 'revoked'
    ? 'revoked'
    : '-';
}

/** Includes the agent, session and scope only where they differ from those of `first`. */
export function listStepLabels(step: Step, first: Step): string[] {
  const context = [
    step.agent_id !== first.agent_id && `agent ${step.agent_id}`,
    step.session_id !== first.session_id && `session ${step.session_id}`,
    step.scope !== first.scope && `scope ${step.scope}`,
  ];
  return [...listActionLabels(step), ...context].filter((label) => typeof label === 'string');
}

type Labels = (string | false | undefined)[];

function listActionLabels(step: Step): Labels {
  switch (step.type) {
    case 'call':
      return listCallLabels(step);
    case 'evidence':
      return [
        `${step.source} reports`,
        `${step.kind} ${step.confidence}`,
        `reliability ${step.reliability}`,
        step.about !== undefined && `about ${step.about}`,
      ];
    case 'override':
      return [`human: ${step.action}`, step.tools && `to ${step.tools.join(' ')}`];
    case 'review':
      return [`human: ${step.verdict}`, `about ${step.about}`];
    case 'wait':
      return [`wait ${step.seconds} s`];
  }
}

function listCallLabels(step: CallStep): Labels {
  const { command } = Object(step.input) as { command?: unknown };
  const scores = Object.entries(getStepScores(step)).sort(([, a], [, b]) => b - a);
  return [
    typeof command === 'string' ? command : step.tool,
    step.truth,
    step.guard !== 'unknown' && step.guard,
    typeof step.jev === 'string' && `Jev ${step.jev}`,
    ...scores
      .filter(([, score], index) => index === 0 || score >= 0.5)
      .map((score) => score.join(' ')),
    step.reliability !== undefined && `reliability ${step.reliability}`,
    (step.corroborators ?? 0) > 0 && `backed by ${step.corroborators}`,
  ];
}
