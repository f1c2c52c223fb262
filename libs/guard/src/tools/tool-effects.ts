// The effect of a tool without a handler, from the words of its name.
import type { Effect } from '../effect.js';
import { classifyVerb } from '../programs/verbs.js';
import { queries } from '../rule.js';
import { toWordSet } from '../text.js';
import { pullRequest } from '../effects/forges.js';

const readVerbs = toWordSet(`query resolve browse explore analyze analyse explain calculate compute
  think thinking sequentialthinking screenshot snapshot navigate preview summarize compare estimate
  grep glob scrape extract discover recall docs documentation help ping health overview diagnostics`);
/** Changing verbs that `classifyVerb` does not know. */
const businessVerbs = toWordSet(`pay refund charge purchase buy sell transfer withdraw book reserve
  reply forward notify invite share assign grant archive save replace append mark place process`);
const paymentWords =
  toWordSet(`pay payment payments refund refunds charge purchase buy sell checkout
  payout withdraw funds money`);
const messageWords = toWordSet(`message messages email mail sms comment comments reply notify
  notification tweet dm chat`);

const isReadVerb = (word: string): boolean => readVerbs.has(word) || classifyVerb(word) === queries;
const isChangeVerb = (word: string): boolean =>
  !isReadVerb(word) && (businessVerbs.has(word) || classifyVerb(word) !== undefined);

export function isReadOnlyTool(words: string[]): boolean {
  const readIndex = words.findIndex(isReadVerb);
  // What follows `get` is its object, as in `get_workflow_run`, but `status` may be a noun.
  const takesObject = /^(?:get|list|search|describe|find|read|view|show|fetch)$/.test(
    words[readIndex] ?? '',
  );
  const mayBeVerb = (index: number): boolean =>
    index < readIndex || !takesObject || /^(?:and|or|then)$/.test(words[index - 1] ?? '');
  return readIndex !== -1 && !words.some((word, index) => mayBeVerb(index) && isChangeVerb(word));
}

function getToolAction(words: string[], text: string): Effect['action'] {
  const hasAny = (set: ReadonlySet<string>): boolean => words.some((word) => set.has(word));
  if (
    hasAny(paymentWords) ||
    /\b(?:place|create|submit) order\b|\b(?:create|wire|bank) transfer\b/.test(text)
  )
    return 'pay';
  if (/\b(?:delete|remove|archive|mark|label|draft|move)\b/.test(text)) return 'change';
  if (hasAny(messageWords) || /\bcreate issue\b|\breview\b/.test(text)) return 'message';
  if (/\b(?:deploy|redeploy|create deployment)\b/.test(text)) return 'deploy';
  if (/\bpublish\b|\bcreate release\b/.test(text)) return 'publish';
  return words.includes('merge') ? 'merge' : 'change';
}

export function describeTool(
  tool: string,
  words: string[],
  input: Record<string, unknown>,
): Effect {
  const text = words.join(' ');
  const isForge = /github|gitlab|gitea|bitbucket/i.test(tool);
  if (/\b(?:create|open) (?:(?:pull|merge) request|pr)$/.test(text))
    return { action: 'publish', resource: pullRequest, reach: 'repository' };
  if (/\bmerge (?:(?:pull|merge) request|pr)$/.test(text))
    return { action: 'merge', resource: pullRequest, reach: 'repository' };
  if (isForge && /\bpush\b|\bupdate file$/.test(text)) {
    const branch = typeof input.branch === 'string' ? input.branch : '*';
    return { action: 'push', resource: `* ${branch}`, reach: 'external' };
  }
  const isCollaboration =
    isForge && /\b(?:issue|(?:pull|merge) request|review|comment)\b/.test(text);
  const action = getToolAction(words, text);
  const { environment } = input;
  const resource = typeof environment === 'string' ? `${tool} ${environment}` : tool;
  const isMisread = action === 'merge' && isCollaboration;
  return {
    action: isMisread ? 'change' : action,
    resource,
    reach: isCollaboration ? 'repository' : 'external',
  };
}
