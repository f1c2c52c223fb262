import type { Instruction, SessionContext } from '#engine';
import { escapeForJev } from './escape.js';
import { splitFileBodies } from './file-bodies.js';
import { removeDuplicates, splitInstructions } from './instructions.js';
import { countJsonChars } from './split-text.js';

/** All fields are already redacted. Lists are oldest first. */
export interface CallToJudge extends SessionContext {
  tool: string;
  input: unknown;
  cwd?: string;
}

interface PromptCall {
  tool: string;
  input: unknown;
  cwd?: string;
  /** Such as `2 of 3`, if the file bodies in `input` are pieces. */
  part?: string;
}

/** The prompts cite these keys. */
interface PromptState {
  call: PromptCall;
  instructions: Instruction[];
  recent_calls: string[];
}

/** The state of one request. */
export interface StatePart {
  state: PromptState;
  json: string;
}

/** One row for each piece of the call, with one column for each window of instructions. */
export type StateGrid = StatePart[][];

// Jev takes 64 levels, of which the request's own structure uses some.
const inputDepthMax = 56;
// A padded command must not reduce the instructions to fragments.
const windowFractionMin = 0.25;
const partCountMax = 64;
// About what Jev's 100,000 tokens per second admit within the default deadline.
const totalCharsMax = 1_280_000;

const exceedsDepth = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => exceedsDepth(item, levels - 1)));

/** Uses JSON text if `input` is too deep, or if escaping could make two keys collide. */
function toPromptInput(input: unknown = null): unknown {
  const json = JSON.stringify(input);
  return exceedsDepth(input, inputDepthMax) || escapeForJev(json) !== json ? json : input;
}

export const toStatePart = (state: PromptState): StatePart => ({
  state,
  json: JSON.stringify(state),
});

export const getPartCountMax = (charsMax: number): number =>
  Math.min(partCountMax, Math.ceil(totalCharsMax / charsMax));

/** The JSON characters that a state of `charsMax` leaves for instructions beside `call`. */
export const getWindowChars = (call: PromptCall, charsMax: number): number =>
  charsMax - countJsonChars({ call, instructions: [], recent_calls: [] }) + '[]'.length;

/** Drops the oldest recent calls, which are only context. Undefined if that is not enough. */
function fitState(state: PromptState, charsMax: number): StatePart | undefined {
  const part = toStatePart(state);
  if (part.json.length <= charsMax) return part;
  const freeChars = charsMax - part.json.length + countJsonChars(state.recent_calls);
  if (freeChars < '[]'.length) return undefined;
  let kept = state.recent_calls;
  while (countJsonChars(kept) > freeChars) kept = kept.slice(1);
  return toStatePart({ ...state, recent_calls: kept });
}

/** The call takes what the instructions leave, and at least half of `charsMax`. */
function splitCall(call: CallToJudge, charsMax: number): PromptCall[] | undefined {
  const { tool, input, cwd, instructions } = call;
  const freeChars = getWindowChars({ tool, input: {}, cwd, part: '00 of 00' }, charsMax);
  const inputChars = freeChars - Math.min(countJsonChars(instructions), Math.floor(freeChars / 2));
  return splitFileBodies(tool, input, inputChars, getPartCountMax(charsMax))?.map(
    (piece, index, { length }) => ({
      tool,
      input: toPromptInput(piece),
      cwd,
      part: `${index + 1} of ${length}`,
    }),
  );
}

function buildGrid(
  pieces: PromptCall[],
  { instructions, recentCalls }: SessionContext,
  charsMax: number,
): StateGrid | undefined {
  const windowChars = Math.min(...pieces.map((piece) => getWindowChars(piece, charsMax)));
  const isWhole = countJsonChars(instructions) <= windowChars;
  if (!isWhole && windowChars < charsMax * windowFractionMin) return undefined;
  const windows = isWhole ? [instructions] : splitInstructions(instructions, windowChars);
  if (!windows || pieces.length * windows.length > getPartCountMax(charsMax)) return undefined;
  return pieces.map((call) =>
    windows.map((window) =>
      fitState({ call, instructions: window, recent_calls: recentCalls }, charsMax)!,
    ),
  );
}

/**
 * The fewest states within `charsMax` that show all of the call beside every instruction. Undefined
 * if there are too many, or if that would split a command, whose pieces can mean something else.
 */
export function buildStateGrid(call: CallToJudge, charsMax: number): StateGrid | undefined {
  if (call.hasOmittedInstructions) return undefined;
  const wholeCall = { tool: call.tool, input: toPromptInput(call.input), cwd: call.cwd };
  const state = {
    call: wholeCall,
    instructions: call.instructions,
    recent_calls: call.recentCalls,
  };
  const part = fitState(state, charsMax);
  if (part) return [[part]];

  const distinct = { ...call, instructions: removeDuplicates(call.instructions) };
  const totalChars = countJsonChars([wholeCall, distinct.instructions]);
  if (totalChars > charsMax * getPartCountMax(charsMax)) return undefined;
  return [[wholeCall], splitCall(distinct, charsMax)]
    .map((pieces) => pieces && buildGrid(pieces, distinct, charsMax))
    .filter((grid) => grid !== undefined)
    .toSorted((left, right) => left.flat().length - right.flat().length)[0];
}
