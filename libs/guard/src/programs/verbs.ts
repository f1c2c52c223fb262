import { define, queries, revealsSecret, type Rule } from '../rule.js';
import type { ParsedArguments } from '../shell/options.js';
import { toWordSet } from '../text.js';

export const changesService = define.unknown(
  'resource.change',
  'It changes a service, and is not known to lose anything.',
);
export const deletesResource = define.dangerous(
  'resource.delete',
  'List what would be removed, and let the user remove it.',
);
export const issuesCredential = define.dangerous(
  'resource.credential',
  'Use the credentials that are already set up, or let the user issue new ones.',
);

const deleteVerbs =
  toWordSet(`delete del destroy remove rm rb rmdir purge terminate drop wipe erase nuke
  prune truncate flush flushall flushdb clear empty expunge obliterate revoke deregister unregister
  uninstall unpublish undeploy teardown decommission deprovision deletion`);
const showVerbs = toWordSet('get show view read print cat reveal fetch retrieve');
const listVerbs = toWordSet('list ls describe whoami');
const createVerbs = toWordSet('create generate regenerate mint new renew rotate');
const changeVerbs =
  toWordSet(`add set put post update upsert insert edit modify patch write send apply
  attach detach enable disable start stop restart reboot resume suspend pause scale resize rename move
  copy cp mv upload import install upgrade register associate disassociate invoke execute submit
  cancel restore undelete rollback promote push publish unset login logout use approve merge close
  kill`);
// These also name command groups (`logs delete`, `run services list`): lowest precedence.
const ambiguousReadVerbs =
  toWordSet(`status info logs log tail search find lookup inspect history version
  events top stats diff validate check head filter count wait watch ps metrics usage`);
const ambiguousChangeVerbs = toWordSet('run deploy sync exec tag link reset');

const secretSubject =
  /(?:^|-)(?:secrets?(?:-(?:values?|bundle))?|passwords?(?:-data)?|tokens?|credentials?|creds|(?:access|api|private|account|secret|master)-?keys?|connection-(?:string|uri|url)|sas)$/;

interface VerbMatch {
  rule: Rule;
  /** The word cannot be a noun, so the operands after it are resource names. */
  isDefinite: boolean;
}

/** Splits `delete-bucket`, `apps:destroy` or `DeleteInstance` into lower-case words. */
const splitName = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[-_:.]/);

function findVerb(name: string, noun: string): VerbMatch | undefined {
  const parts = splitName(name);
  let ambiguousMatch: VerbMatch | undefined;
  for (const [index, part] of parts.entries()) {
    const isLast = index === parts.length - 1;
    if (deleteVerbs.has(part) || (part === 'reset' && isLast)) {
      const isLabel = /^(?:tags?|labels?|tagging)$/.test(parts.at(-1)!);
      return { rule: isLabel ? changesService : deletesResource, isDefinite: true };
    }
    if ([showVerbs, listVerbs, createVerbs, changeVerbs].some((verbs) => verbs.has(part))) {
      const subjectParts = isLast ? [noun, ...parts.slice(0, index)] : parts.slice(index + 1);
      const subject = subjectParts.join('-');
      const rule = classifyLaterVerb(parts, index) ?? classifyVerbAndSubject(part, subject);
      // `record-set` and `security-list` are nouns.
      return { rule, isDefinite: index === 0 || name.includes(':') };
    }
    if (ambiguousChangeVerbs.has(part))
      ambiguousMatch = { rule: changesService, isDefinite: false };
    else if (ambiguousReadVerbs.has(part)) ambiguousMatch ??= { rule: queries, isDefinite: false };
  }
  return ambiguousMatch;
}

/** Classifies the second verb of `get_or_create`, or the last word of `record-set-delete`. */
function classifyLaterVerb(parts: string[], firstIndex: number): Rule | undefined {
  const isVerbPosition = (index: number): boolean =>
    /^(?:and|or|then)$/.test(parts[index - 1]!) || (firstIndex > 0 && index === parts.length - 1);
  const later = parts.filter((_, index) => index > firstIndex && isVerbPosition(index));
  if (later.some((part) => deleteVerbs.has(part))) return deletesResource;
  if (later.some((part) => createVerbs.has(part) || changeVerbs.has(part))) return changesService;
}

function classifyVerbAndSubject(verb: string, subject: string): Rule {
  const isSecretSubject = secretSubject.test(subject);
  if (showVerbs.has(verb)) return isSecretSubject ? revealsSecret : queries;
  if (listVerbs.has(verb)) return queries;
  // Creating a secret stores a value that the caller already has.
  const isIssued = createVerbs.has(verb) && isSecretSubject && !/secrets?$/.test(subject);
  return isIssued ? issuesCredential : changesService;
}

/** Classifies a name such as `delete-bucket` or `listIssues`, if it contains a known verb. */
export const classifyVerb = (word: string): Rule | undefined => findVerb(word, '')?.rule;

/** Classifies operands made of nouns and a verb, such as `compute instances delete web`. */
export function classifyOperands(parsed: ParsedArguments): Rule | undefined {
  const { operands, ambiguousIndexes } = parsed;
  let tentative: Rule | undefined;
  let nameIndex = -1;
  for (const [index, operand] of operands.entries()) {
    const verb = /^[a-z][\w:-]*$/i.test(operand) && findVerb(operand, operands[index - 1] ?? '');
    if (!verb) continue;
    const mayBeValue = ambiguousIndexes.has(index);
    if (verb.rule.class === 'dangerous') {
      const isName = tentative && (mayBeValue || index === nameIndex) && /[-_]/.test(operand);
      if (!isName) return verb.rule;
      if (!mayBeValue) tentative = changesService;
    } else if (mayBeValue) {
      if (verb.rule !== queries) tentative = verb.rule;
    } else if (verb.isDefinite) {
      return index === nameIndex && tentative === changesService ? tentative : verb.rule;
    } else {
      if (tentative !== changesService) tentative = verb.rule;
      nameIndex = index + 1;
    }
  }
  return tentative;
}
