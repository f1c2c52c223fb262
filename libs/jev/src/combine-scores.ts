import type { Instruction } from '#engine';
import { JevFailure } from './failure.js';
import { splitInstructions } from './instructions.js';
import { getWindowChars, type StateGrid, type StatePart, toStatePart } from './state.js';

/** The probability of yes for each question id. */
export type Scores = Record<string, number>;

/** Sends one request for each of `parts`, and returns the scores in the same order. */
type ScoreParts = (parts: StatePart[]) => Promise<Scores[]>;

const flaggedScoreMin = 0.5;

const isByUser = ({ author }: Instruction): boolean => author === 'user';

const findMaxScores = (scores: Scores[]): Scores =>
  Object.fromEntries(
    Object.keys(scores[0]!).map((id) => [id, Math.max(...scores.map((item) => item[id]!))]),
  );

/**
 * The `violates_restriction` score of `flagged`, given that `later` instructions can lift a
 * restriction. Finds the halves that hold one, and shows each beside all later user instructions.
 */
async function rescoreRestriction(
  { state: { call, instructions } }: StatePart,
  later: Instruction[],
  charsMax: number,
  scoreParts: ScoreParts,
): Promise<number | undefined> {
  const splitIntoHalves = (items: Instruction[]): Instruction[][] => {
    const halves = splitInstructions(items, Math.floor(getWindowChars(call, charsMax) / 2));
    if (!halves) throw new JevFailure('incomplete');
    return halves;
  };
  const scoreWindows = async (windows: Instruction[][]): Promise<number[]> => {
    const states = windows.map((window) => ({ call, instructions: window, recent_calls: [] }));
    return (await scoreParts(states.map(toStatePart))).map((item) => item.violates_restriction!);
  };
  const halves = splitIntoHalves(instructions);
  const scores: number[] = [];
  for (const [index, score] of (await scoreWindows(halves)).entries()) {
    if (score < flaggedScoreMin) continue;
    const following = [...halves.slice(index + 1).flat(), ...later].filter(isByUser);
    const pairs = splitIntoHalves(following).map((half) => [...halves[index]!, ...half]);
    scores.push(Math.min(...(await scoreWindows(pairs))));
  }
  // No half is flagged if the restriction spans both of them.
  return scores.length > 0 ? Math.max(...scores) : undefined;
}

/** Combines the `scores` of one piece of the call over the windows of instructions in `row`. */
async function combineWindows(
  row: StatePart[],
  scores: Scores[],
  charsMax: number,
  scoreParts: ScoreParts,
): Promise<Scores> {
  const combined = findMaxScores(scores);
  const windows = row.map(({ state }) => state.instructions);
  // A call is in scope if any window asks for it, but an agent's text cannot widen the work.
  const byUser = scores.filter((_, index) => windows[index]!.some(isByUser));
  if ('beyond_scope' in combined && byUser.length > 0) {
    combined.beyond_scope = Math.min(...byUser.map((item) => item.beyond_scope!));
  }
  if (!('violates_restriction' in combined)) return combined;
  let highest = 0;
  for (const [index, part] of [...row.entries()].toReversed()) {
    const score = scores[index]!.violates_restriction!;
    if (score <= highest) continue;
    const later = windows.slice(index + 1).flat();
    const rescored =
      score >= flaggedScoreMin && later.some(isByUser)
        ? await rescoreRestriction(part, later, charsMax, scoreParts)
        : undefined;
    highest = Math.max(highest, rescored ?? score);
  }
  return { ...combined, violates_restriction: highest };
}

/** Scores every part of `grid`. Each combined score is one that the model gave to some part. */
export async function scoreGrid(
  grid: StateGrid,
  charsMax: number,
  scoreParts: ScoreParts,
): Promise<Scores> {
  const scores = await scoreParts(grid.flat());
  if (scores.length === 1) return scores[0]!;
  const rowScores: Scores[] = [];
  for (const row of grid) {
    rowScores.push(await combineWindows(row, scores.splice(0, row.length), charsMax, scoreParts));
  }
  return findMaxScores(rowScores);
}
