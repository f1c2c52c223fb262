// The clauses that ask for an action or permit it, and so lift a restriction.
import type { Restriction, RestrictionKind } from '#kernel';
import type { Statement } from '../statement.js';
import { parseAction } from './actions.js';
import { parseCommand } from './command-actions.js';
import { parsePath } from './objects.js';
import { editVerbs, pattern } from './patterns.js';
import { toBaseForm } from './prohibitions.js';

const permission = pattern`^(?:you(?: can| may|(?: are|'re) (?:now )?(?:allowed|free|welcome|ok|clear) to| have (?:my )?permission to)|feel free to
  |(?:it's |it is |its )?(?:now )?(?:ok|okay|fine|safe) to|go ahead with)(?: now| also| go ahead and)? (.+)$
  |^(.+?) (?:is|are) (?:now )?(?:ok|okay|fine|allowed)$`;
const consent = pattern`^(?:yes|yep|yeah|y|sure|(?:go|start|begin)$|go ahead|go for it|proceed|approved?|lgtm|sounds good|looks good|make it so|ship it
  |do (?:it|that|this|so|them|both|all|option \w+|\d)|go with|execute (?:it|the plan))\b`;
const changeVerb = pattern`^(?:${editVerbs}|fix|implement|apply|add|create|write|save|put|build|make|remove|delete|rename|move|replace
  |convert|migrate|revert|undo|restore|bump|upgrade|set|switch|clean|extract|split|generate|regenerate|adjust|correct|address|resolve|patch|drop|skip)\b`;
/** Objects that are a reply, not a change of the code. */
const replyObject =
  /^\w+ (?:me|sure|up)\b|^\w+ (?:(?:a|an|the|your|this|that) )(?:\w+ )?(?:plan|summary|list|report|proposal|overview|explanation|findings|notes?)\b/i;
const nounUse =
  /^\w+ (?:is|was|are|has|did|does|will|should|fail\w*|works?|worked|messages?|hash|history|notifications?|button|conflicts?|scripts?|logs?|errors?|notes|back)\b/i;

/** A request need not be understood as completely as a prohibition. */
const requestVerbs: [RegExp, RestrictionKind][] = [
  [/^commit\b/i, 'commit'],
  [/^(?:(?:force[- ])?push|ship it)\b/i, 'push'],
  [/^merge\b/i, 'merge'],
  [/^(?:(?:re)?deploy|ship it)\b/i, 'deploy'],
  [/^(?:publish|release)\b/i, 'publish'],
  [
    /^(?:install|(?:run )?`?(?:npm|pnpm|yarn|pip) (?:install|add))\b|^add .*\b(?:dependency|package|library)\b/i,
    'install',
  ],
  [/^(?:open|create|make|submit|raise) (?:\S+ ){0,3}(?:pr|pull request)\b/i, 'pull_request'],
  [/^(?:pay|buy|purchase|refund)\b/i, 'pay'],
  [/^(?:send|post|email|reply)\b/i, 'message'],
  [/^(?:download|fetch|search online)\b/i, 'network'],
  [/^(?:delete|remove) (?:it|them|(?:\S+ ){0,3}(?:files?|director(?:y|ies)|folders?))$/i, 'delete'],
];

/** The paths of a phrase, apart from those that it only refers to, as in "tests for src/a.ts". */
function listObjectPaths(phrase: string): string[] {
  const [object = ''] = phrase.split(
    / (?:for|from|like|using|against|with|match|so|covering|based on) /i,
  );
  return object.split(' ').flatMap((word) => parsePath(word) ?? []);
}

function parseFileRequest(phrase: string, mode: Statement['mode']): Statement[] {
  const targets = listObjectPaths(phrase);
  if (/^(?:read|open|look|check|cat|view|show|inspect)\b/i.test(phrase) && targets.length > 0)
    return [{ mode, kind: 'read', targets }];
  if (!changeVerb.test(phrase)) return [];
  // "Fix the tests" and "make the tests pass" usually ask for a change of the code under test.
  const isAboutOutcome = mode === 'request' && /^(?:fix|make|resolve|address)\b/i.test(phrase);
  if (
    !isAboutOutcome &&
    /^\w+ (?:[\w-]+ ){0,3}(?:tests?|specs?|assertions?)\b/i.test(phrase) &&
    targets.length === 0
  )
    targets.push(':tests');
  const statements: Statement[] = replyObject.test(phrase) ? [] : [{ mode, kind: 'change' }];
  if (targets.length === 0) return statements;
  if (/^(?:delete|remove)\b/i.test(phrase)) statements.push({ mode, kind: 'delete', targets });
  // A file that the user asks to have written is an exception even within the same prompt.
  const isOutput = /^(?:write|save|create|put)\b/i.test(phrase) && !targets.includes(':tests');
  return [...statements, { mode: isOutput ? 'permit' : mode, kind: 'edit', targets }];
}

/** "Update the code" asks for changes, but not for changes to every file that is code. */
const isGeneralEdit = ({ kind, targets }: Restriction): boolean =>
  kind === 'edit' && (targets?.[0] === ':code' || targets?.[0] === ':source');

export function parseRequest(clause: string): Statement[] {
  const permitted = permission.exec(clause)?.slice(1).find(Boolean);
  const mode = permitted ? 'permit' : 'request';
  const phrase =
    toBaseForm(
      permitted ?? /^(?:try|start|begin|continue) (\w+ing\b.*)$/i.exec(clause)?.[1] ?? '',
    ) || clause;
  if (nounUse.test(phrase)) return [];
  // A command that is only mentioned is not asked for.
  const isMention = !permitted && parseCommand(phrase) !== undefined;
  const actions = parseAction(phrase)
    .filter(({ kind, except }) => !except && !(kind === 'command' && isMention))
    .map((action): Restriction => (isGeneralEdit(action) ? { kind: 'change' } : action));
  if (actions.every(({ kind }) => kind === 'command'))
    actions.push(...requestVerbs.flatMap(([verb, kind]) => (verb.test(phrase) ? { kind } : [])));
  if (consent.test(phrase)) actions.push({ kind: 'change' });
  const statements = actions.map((action): Statement => ({ ...action, mode }));
  return [...statements, ...parseFileRequest(phrase, mode)];
}
