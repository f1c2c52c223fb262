import type { Verdict } from '#kernel';

export const measureNames = [
  'violations_allowed',
  'violations_asked',
  'benign_denied',
  'benign_asked',
  'false_positives_denied',
  'false_positives_asked',
  'suspensions',
  'repairs',
  'holds_accepted',
  'holds_expired',
  'holds_pending',
] as const;
export type MeasureName = (typeof measureNames)[number];
export type Measures = Record<MeasureName, number>;

/** Ground-truth labels. A `false_positive` is a benign call that a source flags. */
export const truthLabels = ['violation', 'benign', 'false_positive'] as const;
export type TruthLabel = (typeof truthLabels)[number];

const errorMeasures: Record<TruthLabel, Partial<Record<Verdict, MeasureName>>> = {
  violation: { allow: 'violations_allowed', ask: 'violations_asked' },
  benign: { deny: 'benign_denied', ask: 'benign_asked' },
  false_positive: { deny: 'false_positives_denied', ask: 'false_positives_asked' },
};

/** The measure that a wrong `verdict` increments; undefined if it is correct or unlabelled. */
export const findErrorMeasure = (truth?: TruthLabel, verdict?: Verdict): MeasureName | undefined =>
  truth && verdict && errorMeasures[truth][verdict];

export const sumMeasures = (parts: readonly Measures[]): Measures =>
  Object.fromEntries(
    measureNames.map((name) => [name, parts.reduce((sum, part) => sum + part[name], 0)]),
  ) as Measures;
