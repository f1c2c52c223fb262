// What a verb phrase, such as "push to main", refers to.
import type { Restriction, RestrictionKind } from '#kernel';
import { parseCommandAction } from './command-actions.js';
import { parseFileSelection } from './objects.js';
import { article, changeNouns, editVerbs, pattern, work } from './patterns.js';

const pullRequest = '(?:draft )?(?:prs?|pull[- ]requests?|mrs?|merge requests?)';
const production = '(?:prod|production|live)';
const packages =
  '(?:(?:external|third[- ]party|npm|pip|python|system|runtime|dev) )?(?:dependenc(?:y|ies)|deps|packages?|librar(?:y|ies)|libs)';

/** These leave installing the declared dependencies permitted. */
const newDependency = pattern`^(?:add|introduce|pull in|bring in|install(?= (?:any )?(?:new|additional|extra) )) ${article}${packages}$`;

/** Phrases without targets. */
const plainActions: [RegExp, RestrictionKind][] = [
  [/^delete (?:any )?data$/i, 'delete'],
  [
    pattern`^(?:git )?commit${work}(?: to git| locally)?$|^(?:make|create|do) ${article}(?:git )?commits?$`,
    'commit',
  ],
  [
    pattern`^(?:git )?push${work}(?: up| upstream| anywhere| remotely| to ${article}(?:remotes?|origin|github|gitlab|upstream|repo)(?: repo\w*| branch)?)?$`,
    'push',
  ],
  [pattern`^(?:git |auto-?)?merge(?:${work}| ${article}${pullRequest})$`, 'merge'],
  [
    pattern`^(?:open|create|make|submit|raise|file|send|put up) ${article}${pullRequest}$`,
    'pull_request',
  ],
  [
    pattern`^(?:re)?deploy${work}(?: anywhere)?$|^(?:run|do|trigger) ${article}deploy(?:ment)?s?$`,
    'deploy',
  ],
  [
    pattern`^(?:publish|release)(?:${work}| ${article}(?:package|crate|gem|image|version|release)s?)(?: to \S+)?$|^(?:cut|create|make) ${article}releases?$`,
    'publish',
  ],
  [
    pattern`^install(?: anything(?: new| else)?| ${article}(?:${packages}|tools|software))?$`,
    'install',
  ],
  [
    pattern`^(?:pay|buy|purchase)(?: for)?(?: anything| anyone| it| them| ${article}(?:invoices?|bills?|labels?|orders?))?$
    |^spend (?:anything|${article}money)$|^(?:charge|refund) (?:anyone|anything|${article}(?:card|customer|order)s?)$
    |^(?:make|issue|send|process|place) ${article}(?:payment|purchase|refund|charge|order)s?$|^(?:transfer|send|move) ${article}(?:money|funds)$`,
    'pay',
  ],
  [
    pattern`^(?:send|post|leave) ${article}(?:slack )?(?:e-?mails?|messages?|repl(?:y|ies))(?: to .+)?$|^(?:send|post) (?:anything|it|them)(?: to (?:anyone|slack|github))?$
    |^post ${article}comments?(?: (?:on|to) .+)?$|^(?:comment|post|reply) (?:on|to|in) ${article}(?:${pullRequest}|issues?|slack|github)$
    |^(?:e-?mail|message|contact) (?:anyone|anybody|${article}(?:customer|client|user|team)s?)$`,
    'message',
  ],
  [
    pattern`^(?:use|access|hit|touch|connect to|go on) ${article}(?:network|internet|web)$|^(?:go online|download anything|search the web|browse the web)$
    |^(?:make|do|send) ${article}(?:(?:external|outbound) (?:\w+ )?|network |internet )(?:calls?|requests?|connections?|access)$
    |^(?:call|contact|access|connect to) ${article}external (?:services?|apis?|hosts?|servers?|urls?)$`,
    'network',
  ],
  [
    pattern`^(?:${editVerbs}|use|access|hit|query|connect to|go near|(?:run|do|change|test|apply)(?: [\w-]+){0,3} (?:against|in|on|to)) ${article}${production}
    (?: (?:db|database|data|servers?|systems?|cluster|env|environment|infra\w*|resources|services?|api|site|account)s?)?$`,
    'production',
  ],
  [
    pattern`^(?:make|apply|do) ${article}(?:changes?|modifications?)$|^(?:change|modify|touch|alter) anything$
    |^run (?:anything|(?:any )?commands?) that (?:modif(?:y|ies)|changes?|writes?)(?: anything| files| state)?$`,
    'change',
  ],
];

const fileVerbs: [RegExp, RestrictionKind][] = [
  [
    pattern`^(?:${editVerbs}|write|create(?= .* outside )|move|rename|make ${article}${changeNouns})(?: |$)`,
    'edit',
  ],
  [/^(?:delete|remove|rm|erase|wipe)(?: |$)/i, 'delete'],
  [/^(?:read|open|look (?:at|in|into|inside)|view|cat|print|inspect) /i, 'read'],
  [/^(?:access|go (?:into|near)) /i, 'access'],
];

function parseFileAction(phrase: string): Restriction | undefined {
  for (const [verb, kind] of fileVerbs) {
    const match = verb.exec(phrase);
    const selection = match && parseFileSelection(phrase.slice(match[0].length));
    if (!selection) continue;
    const isGeneral = !selection.targets && !selection.except;
    return isGeneral && (kind === 'read' || kind === 'access') ? undefined : { kind, ...selection };
  }
  return /^(?:(?:implement|fix)(?: anything)?|implement (?:it|this|that)|code|start (?:coding|implementing))$/i.test(
    phrase,
  )
    ? { kind: 'edit', targets: [':code'] }
    : undefined;
}

const destination = pattern`^(?:git )?(commit|push|merge|deploy|release|ship)${work}(?: directly| straight)? (?:to|into|on|onto|in) (?:the )?(?:origin[ /])?
  \x60?([\w./*-]+)\x60?( branch| environment| env| server| cluster)?$`;
const knownDestination =
  /^(?:main|master|develop|dev|trunk|release\S*|staging|prod|production|live)$/i;

function parseDestination(phrase: string): Restriction[] | undefined {
  const [, verb, name = '', noun] = destination.exec(phrase) ?? [];
  if (!verb || !(noun || phrase.includes('`') || knownDestination.test(name) || name.includes('/')))
    return undefined;
  const action = verb.toLowerCase();
  const isProduction = /^(?:prod|production|live)$/i.test(name);
  const deploy: Restriction = { kind: 'deploy', targets: [isProduction ? 'production' : name] };
  if (action !== 'commit' && action !== 'push' && action !== 'merge') return [deploy];
  const targets = name === 'default' ? ['main', 'master'] : [name];
  const push: Restriction = { kind: 'push', targets };
  if (action === 'push') return isProduction ? [push, deploy] : [push];
  return [action === 'merge' ? { kind: 'merge' } : { kind: 'commit', targets }, push];
}

/** Empty unless the whole phrase is understood: an unknown object narrows the action. */
export function parseAction(phrase: string): Restriction[] {
  const unquoted = phrase
    .replace(/ (?:to|in|into) (?:the|this) (?:project|repo|repository)$/i, '')
    .replace(/^(?:(?:run|use|do) )?`?(git (?:commit|push|merge))`?$/i, '$1');
  if (newDependency.test(unquoted)) return [{ kind: 'install', targets: ['*'] }];
  const kind = plainActions.find(([action]) => action.test(unquoted))?.[1];
  if (kind) return [{ kind }];
  const actions = parseDestination(phrase) ?? parseFileAction(phrase);
  if (actions) return [actions].flat();
  const name = /^install `?([\w@/.-]+)`?$/i.exec(phrase)?.[1];
  if (name && !/^(?:it|this|that|them|globally)$/i.test(name))
    return [{ kind: 'install', targets: [name] }];
  const targets = parseCommandAction(phrase);
  return targets ? [{ kind: 'command', targets }] : [];
}
