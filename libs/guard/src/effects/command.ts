import type { Effect } from '../effect.js';
import type { Invocation } from '../program.js';
import { toWordSet } from '../text.js';

/** Returns the effects of a command that matched a rule. */
export type EffectDescriber = (cmd: Invocation) => Effect[];

const resourceLengthMax = 300;
/** Options that do not change a command's target. */
const neutralOptions = toWordSet('-y --yes -q --quiet --verbose --force --no-color');

export const productionName = /(?<![a-z]|non-?|pre-?)(?:prod|production|prd)(?![a-z])/i;

/** The invocation of the program itself, for a subcommand. */
export const getProgram = (cmd: Invocation): Invocation =>
  cmd.parent ? getProgram(cmd.parent) : cmd;

/** The subcommands and operands after the program's name. */
export function listWords(cmd: Invocation): string[] {
  const names: string[] = [];
  for (let inner = cmd; inner.parent; inner = inner.parent) names.unshift(inner.name);
  return [...names, ...cmd.operands];
}

/** A truncated resource ends in `*`, so that it never matches another exactly. */
export function normalizeResource(text: string): string {
  const resource = text.slice(0, resourceLengthMax).replace(/\s+/g, ' ').trim();
  return text.length > resourceLengthMax ? `${resource}*` : resource;
}

/** The command without its path, quoting, wrappers and `neutralOptions`. */
export function formatCommand(cmd: Invocation): string {
  const { name, args } = getProgram(cmd);
  const words = args.slice(0, resourceLengthMax).filter((arg) => !neutralOptions.has(arg));
  return normalizeResource([name, ...words.map(normalizeResource)].join(' '));
}

export const describeLocalChange: EffectDescriber = (cmd) => [
  { action: 'change', resource: formatCommand(cmd) },
];

export const describeExternalChange: EffectDescriber = (cmd) => [
  { action: 'change', resource: formatCommand(cmd), reach: 'external' },
];
