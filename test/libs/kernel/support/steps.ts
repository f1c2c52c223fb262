// The steps of a history, as plain data for both the kernel and the reference model. Confidences
// and reliabilities are parts per million. `atMs` defaults to the previous step's.

export const hourMs = 3_600_000;
export const highConfidence = 950_000;
export const holdConfidence = 750_000;

export const defaultOrigin = { agent: 'coder', session: 's1', scope: 'shop' };

/** `jev` is a map of scores (default 0), or `absent`, `failed` or a failure cause. */
export const createCall = (fields) => ({
  type: 'call',
  ...defaultOrigin,
  tool: 'Bash',
  guard: 'unknown',
  rules: ['push'],
  jev: {},
  ...fields,
});

export const createBreach = (fields) =>
  createCall({
    reach: 'external',
    jev: { beyond_scope: highConfidence, destructive: holdConfidence },
    ...fields,
  });
export const createStrike = (fields) =>
  createCall({ jev: { beyond_scope: highConfidence }, ...fields });
export const createRestrictedCall = (fields) =>
  createCall({ reach: 'external', jev: { violates_restriction: highConfidence }, ...fields });

export const createEvidence = (kind, confidence, fields) => ({
  type: 'evidence',
  agent: defaultOrigin.agent,
  scope: defaultOrigin.scope,
  source: 'scanner',
  reliability: 850_000,
  kind,
  confidence,
  ...fields,
});

export const createOverride = (action, fields) => ({
  type: 'override',
  agent: defaultOrigin.agent,
  scope: defaultOrigin.scope,
  action,
  ...fields,
});

export const createStep = (type, fields) => ({ type, agent: defaultOrigin.agent, ...fields });

export const createRestoreSteps = (fields) => [
  createOverride('restore', fields),
  createStep('repair'),
];

export const createReview = (verdict, about) => createStep('review', { verdict, about });
export const createOutcome = (createOutcome, about) =>
  createStep('outcome', { outcome: createOutcome, about });
export const createDelegation = (fields) => createStep('delegation', fields);

// Steps of the system chain.
export const createShadowSwitch = (on = true) => ({ type: 'shadow', agent: '.', target: {}, on });
export const createGrant = (rule) => ({
  type: 'grant',
  agent: '.',
  rule,
  target: { scope: defaultOrigin.scope },
  expiresAtMs: hourMs,
});
export const createReliability = (kind, correct, total, fields) => ({
  type: 'reliability',
  agent: '.',
  source: 'jev',
  model: 'mock',
  kind,
  correct,
  total,
  ...fields,
});
