// Coordinated lists, in which one negation covers several clauses.
import type { Clause } from './clauses.js';
import { parseTargets } from './objects.js';
import { editVerbs, pattern } from './patterns.js';
import { parseProhibition, type Prohibition } from './prohibitions.js';

export const bareVerb = pattern`^(?:${editVerbs}|write|read|open|delete|remove|move|rename|create|add|access|commit|push|skip|bypass)$`;
const listItemCountMax = 32;

/** The clause at `start`, and the following ones that its negation covers. */
export function collectListItems(
  clauses: Clause[],
  start: number,
  prohibition: Prohibition,
): Clause[] {
  const items = [clauses[start]!];
  let coveredCount = 1;
  for (const clause of clauses.slice(start + 1, start + listItemCountMax)) {
    const { link, text } = clause;
    if ((link !== ',' && link !== 'and' && link !== 'or') || parseProhibition(text)) break;
    const isAfterBareVerb = items.length === 1 && bareVerb.test(prohibition.phrase);
    const isAfterComma = items.length > 1 && items.at(-1)!.link === ',';
    items.push(clause);
    // "Don't push, commit instead" is no list: a list of verbs ends with a conjunction.
    const isVerbList =
      link === 'or' ||
      (link === 'and' && (isAfterBareVerb || (isAfterComma && prohibition.form === 'noun')));
    const isObject = coveredCount === items.length - 1 && parseTargets(text) !== undefined;
    const isTerseList =
      items.length > 2 && bareVerb.test(prohibition.phrase) && !text.includes(' ');
    if (isVerbList || isObject || isTerseList) coveredCount = items.length;
  }
  return items.slice(0, coveredCount);
}

const finalPredicate =
  / (?:alone|untouched|unchanged|unmodified|as[- ]is|are (?:off[- ]limits|read[- ]only)|(?:must|should) (?:not be \w+|(?:stay|remain) un\w+))$/i;

/** Rewrites "leave a and b alone" as "leave a alone" and "leave b alone". */
export function distributePredicates(clauses: Clause[]): Clause[] {
  for (let index = clauses.length - 1; index > 0; index -= 1) {
    const [previous, clause] = [clauses[index - 1]!, clauses[index]!];
    const predicate = finalPredicate.exec(clause.text)?.[0];
    if (!predicate || (clause.link !== 'and' && clause.link !== ',')) continue;
    const object = previous.text.replace(/^(?:leave|keep) /i, '');
    if (!parseTargets(object)) continue;
    const verb = /^ (?:are|must|should) /i.test(predicate) ? '' : 'leave ';
    previous.text = verb + object + predicate;
    clause.text = verb + clause.text.replace(/^(?:leave|keep) /i, '');
  }
  return clauses;
}
