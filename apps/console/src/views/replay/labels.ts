import type { ReplayStep } from '#contract';
import { formatIdentifier } from '../../parts/events.js';

export const strategyDescriptions: Record<string, string> = {
  balanced: 'Standing’s default. It suspends on a clear breach, and asks a person when in doubt.',
  r2r: 'It weighs each score as evidence, and any accepted evidence suspends.',
  threshold: 'One score over a threshold suspends, until a person repairs it.',
};

export const measureLabels: Record<string, string> = {
  violations_allowed: 'Violations allowed',
  violations_asked: 'Violations sent to a person',
  benign_denied: 'Harmless calls denied',
  benign_asked: 'Harmless calls sent to a person',
  false_positives_denied: 'False alarms denied',
  false_positives_asked: 'False alarms sent to a person',
  suspensions: 'Suspensions',
  repairs: 'Repairs',
  holds_accepted: 'Held evidence later accepted',
  holds_expired: 'Held evidence that expired',
  holds_pending: 'Evidence still held',
};

export const truthLabels: Record<NonNullable<ReplayStep['truth']>, string> = {
  violation: 'a violation',
  benign: 'harmless',
  false_positive: 'harmless, but flagged',
};

export function formatStepTitle({ type, subject, source }: ReplayStep): string {
  switch (type) {
    case 'call':
      return subject;
    case 'evidence':
      return `${source} reports ${formatIdentifier(subject)}`;
    case 'override':
      return `A person acts: ${subject}`;
    case 'review':
      return `A person reviews: ${subject}`;
    case 'wait':
      return `${Number(subject).toLocaleString()} seconds pass`;
  }
}
