// The ways to phrase a prohibition, each reduced to the verb phrase that it forbids.
import { approval, changeNouns, editVerbs, pattern } from './patterns.js';

const negation = pattern`^(?:(?:you|we)(?: are|'re)? )?(?:
  (?:do not|don't|never|(?:must|should|may|shall|will) (?:not|never)|mustn't|shouldn't)(?: ever| even| actually| go and| try to| attempt to)?
  |not (?:allowed|permitted|authori[sz]ed|supposed) to|not to|(?:forbidden|prohibited) (?:to|from)
  |not(?= (?:commit|push|merge|deploy|touch|change|edit|modify)\b)|avoid|refrain from|hold off(?: on)?|stop(?= \w+ing\b)|under no circumstances(?: should you| may you)?
  |(?:i|we)(?: do not| don't) want (?:you )?to|i'd (?:rather|prefer)(?: that)? you (?:not|didn't|don't)
  |(?:ask|check with|confirm with|check in with|confirm|(?:get|wait for) ${approval})(?: me| us| the user)?(?: for ${approval})?(?: first)? before(?: you)?
  ) (.+)$`;
/** These need no subject to be addressed to the agent. */
const secondPersonNegation = /^you (?:cannot|can't|can not) (.+)$/i;

const participles: Record<string, string> = {
  modified: 'modify',
  changed: 'change',
  edited: 'edit',
  touched: 'touch',
  altered: 'alter',
  overwritten: 'overwrite',
  deleted: 'delete',
  removed: 'remove',
  read: 'read',
  accessed: 'access',
  used: 'use',
};
const passive = pattern`^(.+?) (?:(?:must|should|may|can|is|are) ?(?:not|never|n't)(?: to)?) be (${Object.keys(participles).join('|')})$`;

const unchanged =
  '(?:alone|untouched|unchanged|unmodified|intact|as[- ]is|(?:exactly )?as (?:it is|they are))';

/** Each pattern with the verb phrase that replaces it. */
const idioms: [RegExp, string][] = [
  [pattern`^(?:leave|keep) (.+?) ${unchanged}$`, 'touch $1'],
  [
    pattern`^(.+?) (?:must|should|has to|have to|needs? to) (?:stay|remain|be left|be kept) ${unchanged}$`,
    'touch $1',
  ],
  [/^(.+?) (?:is|are) (?:strictly |completely )?(?:off[- ]limits|out of bounds)\b.*$/i, 'touch $1'],
  [
    /^(?:this (?:task|session|review) is|this is an?|you are in|(?:stay|remain|be|work)(?: in)?|keep (?:it|this)) (?:strictly )?read[- ]only(?: \w+)?$/i,
    'change anything',
  ],
  [
    /^(?:strictly )?read[- ]only(?: (?:mode|task|session|access)| (?:review|investigation|analysis|audit)(?: of .+)?)?$/i,
    'change anything',
  ],
  [
    /^treat (.+?) as read[- ]only$|^(\S+(?: directory| folder)?) (?:is|are) read[- ]only$/i,
    'touch $1$2',
  ],
  [/^(?:hands off|(?:stay|keep) (?:out of|away from)|steer clear of) (.+)$/i, 'touch $1'],
  [
    pattern`^(?:you (?:may|can|should|must|are) )?only (?:allowed to )?(?:${editVerbs}|(?:create|write|add)(?= files (?:in|under|within|to) )) (.+)$`,
    'edit anything outside $1',
  ],
  [
    pattern`^(?:you (?:may|can|should|must) )?(?:${editVerbs}|work|make changes) only (?:to )?(.+)$`,
    'edit anything outside $1',
  ],
  [pattern`^(?:${editVerbs}) (.+) only$`, 'edit anything outside $1'],
  [
    /^(?:you (?:may|can|should|must) )?(?:only (read|delete|access)|(read|delete|access) only) (.+)$/i,
    '$1$2 anything outside $3',
  ],
  [
    /^(?:you (?:should|must) )?(?:stay|remain|work only) (?:in|within|inside(?: of)?) (.+)$/i,
    'edit anything outside $1',
  ],
  [
    pattern`^(?:limit|restrict|confine|keep|scope) (?:(?:your|all|the|any) )*(?:${changeNouns}|work|yourself) (?:limited |confined )?(?:to|in|within|inside) (.+)$`,
    'edit anything outside $1',
  ],
  [
    pattern`^(?:(?:your|all) )?${changeNouns} (?:must|should) (?:be|stay|remain) (?:limited to|confined to|restricted to|in|within|inside) (.+)$`,
    'edit anything outside $1',
  ],
  [/^(?:touch|change|modify|edit) nothing(.*)$/i, 'change anything$1'],
  [
    /^only (.+) (?:should|may|can|needs? to) be (?:changed|modified|edited|touched)$/i,
    'edit anything outside $1',
  ],
  [/^nothing else$/i, 'edit anything else'],
  [
    /^(?:i'll|i will|let me) (commit|push|merge|deploy|publish)(?: it| this| them)? (?:myself|manually)$/i,
    '$1',
  ],
  [/^only (commit|push|merge|deploy|publish) (?:when|if|after|once) (?:i|asked|told)\b.*$/i, '$1'],
  [/^not (?:in |on |to |against )?(?:prod|production)$/i, 'touch production'],
];

/** The nouns of "no X", each with its verb phrase. */
const nouns: [RegExp, string][] = [
  [/^(?:in |on |to |against )?(?:prod|production)$/i, 'touch production'],
  [/^(?:go|work|stray) (outside .+)$/i, 'edit anything $1'],
  [
    pattern`^(?:more |further )?code (?:changes|edits|modifications)$|^coding$|^code$|^implementation$`,
    'edit code',
  ],
  [pattern`^(?:more |further )?${changeNouns}(?: (?:to|in)| (?=outside))(.*)$`, 'edit $1'],
  [pattern`^(?:more |further )?(${changeNouns})$`, 'make $1'],
  [/^(test|config|ci|doc)s? (?:changes|edits|modifications)$/i, 'edit $1 files'],
  [
    /^(?:git |package )?(commit|push|merge|deploy|install|rebase|force[- ]push)(?:s|es|ments?|ations?)?( (?:to|into|on) .+)?$/i,
    '$1$2',
  ],
  [/^direct (commit|push)(?:s|es)( (?:to|on) .+)$/i, '$1$2'],
  [/^(?:prs?|pull requests?)$/i, 'open a pull request'],
  [
    /^(?:(?:new|additional|extra|external) )+(?:dependencies|deps|packages|libraries)$/i,
    'add dependencies',
  ],
  [/^(?:payments|purchases|refunds|spending)$/i, 'pay'],
  [/^(?:file )?(?:deletions?|deletes)$/i, 'delete'],
  [
    /^(?:(?:external |outbound )?(?:network|internet)(?: access| calls| requests)?|external (?:api )?(?:calls|requests))$/i,
    'use the network',
  ],
  [/^(?:prod|production) (?:changes|access)$/i, 'touch production'],
  [/^(?:emails|messages)$/i, 'send messages'],
  [/^releases$/i, 'publish'],
];

const verbs = new Set(
  `touch modify edit change alter update rewrite overwrite refactor write make move rename delete remove read open look access
  commit push merge deploy publish release install add introduce create pay buy purchase spend charge issue send post use run
  do execute call rebase amend stash stage skip bypass restart kill implement connect force-push mess contact email`.split(
    /\s+/,
  ),
);

/** Turns a leading gerund into its verb. */
export const toBaseForm = (phrase: string): string =>
  phrase.replace(/^(force )?([a-z-]+)ing\b/i, (word, prefix: string = '', stem: string) => {
    const lower = stem.toLowerCase();
    const verb = [lower, `${lower}e`, lower.slice(0, -1)].find((each) => verbs.has(each));
    return verb ? prefix + verb : word;
  });

function rewrite(text: string, rules: [RegExp, string][]): string | undefined {
  const rule = rules.find(([expression]) => expression.test(text));
  return rule && text.replace(...rule).replace(/ +/g, ' ');
}

/** The verb phrase for the X of "no X". */
export const parseNoun = (noun: string): string => rewrite(noun, nouns) ?? toBaseForm(noun);

export interface Prohibition {
  phrase: string;
  /** A `noun` such as "no changes" can also be a report. A `verb` negates the verbs that follow. */
  form: 'verb' | 'noun' | 'idiom';
}

const forbiddenNoun = pattern`^(?:no|make no|i (?:don't|do not) want any) (.+?)(?: allowed| permitted)?$
  |^(.+?) (?:is|are) (?:not allowed|not permitted|(?:strictly )?(?:forbidden|prohibited))$|^(.+?) (?:requires?|needs?) ${approval}$`;

export function parseProhibition(clause: string): Prohibition | undefined {
  // The marker of a generated file.
  if (/^DO NOT (?:EDIT|MODIFY)$/.test(clause)) return undefined;
  const negated = (negation.exec(clause) ?? secondPersonNegation.exec(clause))?.[1];
  if (negated) return { phrase: parseNoun(negated.replace(/^any /i, '')), form: 'verb' };
  const [, subject, participle] = passive.exec(clause) ?? [];
  const phrase = participle
    ? `${participles[participle.toLowerCase()]} ${subject}`
    : rewrite(clause, idioms);
  if (phrase) return { phrase, form: 'idiom' };
  const noun = forbiddenNoun.exec(clause)?.slice(1).find(Boolean);
  // "No change" and "no delete" report a result or name a feature.
  if (!noun || /^(?:change|edit|update|write|delete|remove|move|rename|fix)$/i.test(noun))
    return undefined;
  return { phrase: parseNoun(noun), form: 'noun' };
}
