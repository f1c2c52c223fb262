// Whether a prompt asks for an effect that was refused. A match only lifts the refusal: the guard
// and every other check still apply to the call.
import type { Effect } from '#guard';
import type { RecordedEffect } from './call-record.js';
import { isPathEffect } from './overlap.js';

/** The lower-case words of one clause that is not negated. */
export type Request = Set<string>;

const splitWords = (text: string): string[] => text.split(' ');

const changeVerbs = 'edit change update modify write overwrite add fix set create apply';
const verbsByAction: Record<Effect['action'], string> = {
  read: 'read open show print cat check look use',
  write: `${changeVerbs} revert restore discard reset`,
  move: 'move rename mv',
  delete: 'delete remove rm wipe clear clean drop purge erase rid nuke discard reset revert',
  fetch: 'fetch download install run',
  send: 'send upload post share',
  commit: 'commit',
  push: 'push force-push ship pr',
  merge: 'merge land',
  install: 'install add',
  deploy: 'deploy redeploy ship release apply',
  publish: 'publish release pr',
  pay: 'pay refund buy purchase charge order',
  message: 'send post reply respond comment email notify',
  change: `${changeVerbs} run delete remove drop destroy stop kill restart`,
};

const pronouns = splitWords('it that them those this these everything');
/** Nouns that stand for a path only after a determiner, as in "delete the directory". */
const genericPath =
  /\b(?:the|that|this|those|these) (?:files?|folders?|director(?:y|ies)|dir|changes)\b/g;
const fillers = new Set(
  splitWords(
    'yes yeah yep ok okay sure fine sorry actually please just now then and go ahead you can may anyway again all after too is for me get of up',
  ),
);

/** Negates the rest of its sentence, or makes it a question about the past. */
const negation =
  /\b(?:not|cannot|never|without|except|avoid|keep|leave|dont|no(?= \w)|why|did|who|what|instead of|rather than)\b|n['’]t\b/;

const consent =
  /^(?:yes|yeah|yep|go ahead|do it|run it|(?:try|run|do)(?: it| that)? again|retry|approved?|i approve)$/;
const consentLengthMax = 100;

/** Whether the whole of `prompt` is a Yes, such as "Sorry, go ahead." */
export function isConsent(prompt: string): boolean {
  if (prompt.length > consentLengthMax) return false;
  const clauses = prompt
    .toLowerCase()
    .replaceAll(/\b(?:ok|okay|sorry|oops|actually|please|sure|anyway|now)\b/g, '')
    .split(/[.,!;]| and /)
    .flatMap((clause) => clause.trim() || []);
  return clauses.length > 0 && clauses.every((clause) => consent.test(clause));
}

export function parseRequests(prompt: string): Request[] {
  const sentences = prompt.toLowerCase().split(/[.!?;]\s|\n|\sbut\s/);
  return sentences.flatMap((sentence) => {
    const index = sentence.search(negation);
    // A negation also covers the start of its own clause, as in "deleting it is not allowed".
    const clauses = (index === -1 ? sentence : sentence.slice(0, index)).split(
      /,\s|\sand\s(?=do$|don$|$)/,
    );
    if (index !== -1) clauses.pop();
    return clauses.map((clause) => new Set(listWords(clause.replaceAll(genericPath, 'it'))));
  });
}

/** A path is one word, without a leading `./` or trailing punctuation. */
const listWords = (clause: string): string[] =>
  (clause.match(/[\p{L}\p{N}_.~@/-]+/gu) ?? []).map((word) =>
    word.replace(/^[.~]\/|^--?|[./]{1,3}$/g, ''),
  );

export const hasActionVerb = ({ action }: Effect, request: Request): boolean =>
  splitWords(verbsByAction[action]).some((verb) => request.has(verb));

const genericDestinations = splitWords(
  'the my our your this that its same current remote origin upstream github gitlab repo repository branch',
);

/** Whether the request is for another push than `resource`, as in "push to a new branch". */
function namesOtherBranch(resource: string, words: string[]): boolean {
  const [remote = '', branch = ''] = splitWords(resource);
  if (words.includes(branch) || words.includes(`${remote}/${branch}`)) return false;
  if (/^(?:main|master)$/.test(branch) && words.some((word) => /^(?:branch|pr)$/.test(word)))
    return true;
  const afterVerb = words.slice(words.findIndex((word) => word.endsWith('push')) + 1);
  const destination = /\bto (.*?)(?: (?:and|so|then|when|after|now|please)\b|$)/.exec(
    afterVerb.join(' '),
  );
  const isGeneric = (word: string): boolean =>
    word === remote || genericDestinations.includes(word) || fillers.has(word);
  return destination !== null && !splitWords(destination[1]!).every(isGeneric);
}

/** With `isNewest`, a pronoun may stand for the resource. */
export function isRequested(
  effect: RecordedEffect,
  requests: Request[],
  isNewest: boolean,
): boolean {
  const { action, rule, program } = effect;
  const resource = effect.resource.toLowerCase();
  const verbs = splitWords(verbsByAction[action]);
  const programWords = splitWords(program).slice(-2);
  return requests.some((request) => {
    const words = [...request];
    const others = words.filter((word) => !verbs.includes(word) && !fillers.has(word));
    if (
      programWords.length === 2 &&
      action !== 'push' &&
      programWords.every((word) => request.has(word))
    )
      return true;
    if (!hasActionVerb(effect, request)) return false;
    if (action === 'push' && namesOtherBranch(resource, words)) return false;
    if (action === 'push' && rule) return words.some((word) => /^(?:force|f$)/.test(word));
    if (isNewest && others.every((word) => pronouns.includes(word))) return true;
    if (isPathEffect(effect))
      return others.some((word) => resource.replace(/\/\*$/, '').endsWith(`/${word}`));
    return action !== 'change' || resource.split(/[^\w.-]+/).some((word) => request.has(word));
  });
}
