/** About 0.1 s of the slowest operation, which is a regular expression at one unit per character. */
const costMax = 2_000_000;

let remainingCost = costMax;

/** All expressions of one call share a budget. Evaluation is synchronous, so one counter serves. */
export const resetBudget = (): void => void (remainingCost = costMax);

export function consumeBudget(cost: number): void {
  remainingCost -= cost;
  if (remainingCost < 0) throw new Error(`the cost of this call's rules exceeds ${costMax} steps`);
}

/** Native string functions cover about 256 characters in one step. */
export const chargeForText = (text: string): void => consumeBudget(text.length / 256);
