import { computeAdmission } from '#kernel';
import { policies } from './support/harness.js';

const expiryMs = 1_000;

function formatAdmission(policy, confidence_ppm, reliability_ppm, corroborators, fields = {}) {
  const { kind = 'beyond_scope', nowMs = 0 } = fields;
  const finding = { source: 'jev', kind, confidence_ppm, reliability_ppm, expires_at: expiryMs };
  const { admission, reason } = computeAdmission(finding, corroborators, nowMs, policy);
  return `${admission} ${reason}`;
}

describe.each([
  ['balanced', 1],
  ['r2r', 2],
])('the admission table of %s', (name, corroboratorsMin) => {
  const policy = policies[name];

  it.each([
    [940_000, 850_000, 0, 'accept strong'],
    [970_000, 400_000, 0, 'reject below_trust_floor'],
    [760_000, 800_000, 2, 'accept corroborated'],
    [760_000, 800_000, 0, 'hold needs_corroboration'],
    [420_000, 900_000, 3, 'reject insufficient_support'],
  ])(
    "gives R2R's published case %i/%i/%i: %s",
    (confidence, reliability, corroborators, result) => {
      expect(formatAdmission(policy, confidence, reliability, corroborators)).toBe(result);
    },
  );

  it.each([
    [1_000_000, 599_999, 9, 'reject below_trust_floor'],
    [1_000_000, 600_000, 9, 'hold needs_corroboration'],
    [900_000, 800_000, 0, 'accept strong'],
    [900_000, 800_000, 9, 'accept strong'],
    [899_999, 800_000, 0, 'hold needs_corroboration'],
    [900_000, 799_999, 0, 'hold needs_corroboration'],
    [700_000, 700_000, corroboratorsMin, 'accept corroborated'],
    [700_000, 700_000, corroboratorsMin - 1, 'hold needs_corroboration'],
    [699_999, 700_000, corroboratorsMin, 'hold needs_corroboration'],
    [700_000, 699_999, corroboratorsMin, 'hold needs_corroboration'],
    [600_000, 600_000, 0, 'hold needs_corroboration'],
    [599_999, 1_000_000, 9, 'reject insufficient_support'],
  ])('at the boundary %i/%i/%i: %s', (confidence, reliability, corroborators, result) => {
    expect(formatAdmission(policy, confidence, reliability, corroborators)).toBe(result);
  });

  it('admits evidence at its expiry, and not a millisecond later', () => {
    expect(formatAdmission(policy, 990_000, 990_000, 3, { nowMs: expiryMs })).toBe('accept strong');
    expect(formatAdmission(policy, 990_000, 990_000, 3, { nowMs: expiryMs + 1 })).toBe(
      'reject expired',
    );
  });

  it.each(['weather', 'constructor', '__proto__'])('rejects the unsupported kind %s', (kind) => {
    expect(formatAdmission(policy, 999_000, 990_000, 0, { kind })).toBe('reject unsupported_kind');
  });

  it('gives the reason of the first row that matches', () => {
    const nowMs = expiryMs + 1;
    expect(formatAdmission(policy, 0, 0, 0, { nowMs, kind: 'weather' })).toBe(
      'reject unsupported_kind',
    );
    expect(formatAdmission(policy, 0, 0, 0, { nowMs })).toBe('reject expired');
    expect(formatAdmission(policy, 0, 0, 0)).toBe('reject below_trust_floor');
  });
});
