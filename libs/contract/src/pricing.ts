/** TypeSafe's list price. Output is free. */
const dollarsPerMillionTokens = 0.042;

export const computeJevCost = (inputTokens: number): number =>
  (inputTokens / 1e6) * dollarsPerMillionTokens;
