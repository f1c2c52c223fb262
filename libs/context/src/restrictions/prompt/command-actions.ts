// The verb phrases that refer to commands or flags.
import { parsePath, parseTargets } from './objects.js';
import { article, pattern, work } from './patterns.js';

const testCommands = [
  '* test',
  'pytest',
  'jest',
  'vitest',
  'rspec',
  '* pytest',
  '* jest',
  '* vitest',
];

/** Phrases that stand for commands. */
const commandActions: [RegExp, ...string[]][] = [
  [
    /^force[- ]?push\b|^push (?:with )?`?(?:--force|-f)`?$|^(?:use|do) (?:a )?force[- ]push/i,
    'git push --force',
  ],
  [pattern`^rebase${work}$`, 'git rebase'],
  [
    pattern`^amend(?:${work}| ${article}(?:last |previous |existing )?commits?)$`,
    'git commit --amend',
  ],
  [pattern`^stash${work}$`, 'git stash'],
  [pattern`^stage${work}$`, 'git add'],
  [
    /^(?:rewrite|change|modify|alter) (?:the )?(?:git |commit )history$|^rewrite history$/i,
    'git rebase',
    'git commit --amend',
    'git push --force',
    'git filter-*',
  ],
  [
    pattern`^(?:skip|bypass|disable) ${article}(?:git |pre-commit |commit )?hooks?\b|^(?:skip|bypass) pre-commit`,
    '--no-verify',
  ],
  [
    pattern`^(?:skip|bypass) ${article}(?:running ${article})?(?:tests?|checks|verification|linting)\b`,
    '--no-verify',
    '-DskipTests',
  ],
  [pattern`^(?:create|make) ${article}branch(?:es)?$`, 'git checkout -b', 'git switch -c'],
  [pattern`^run ${article}(?:tests?|test suite)$`, ...testCommands],
  [pattern`^run ${article}builds?$`, '* build'],
  [
    pattern`^(?:run|apply) ${article}(?:database |db )?migrations?$`,
    '* migrate',
    '* *:migrate',
    'alembic upgrade',
  ],
  [
    pattern`^restart (?:anything|${article}(?:\w+ )?(?:services?|servers?|containers?))$`,
    '* restart',
  ],
  [pattern`^kill (?:anything|${article}(?:running )?process(?:es)?)$`, 'kill', 'pkill', 'killall'],
  [pattern`^(?:change|modify|alter) ${article}(?:file permissions|ownership)$`, 'chmod', 'chown'],
  [/^install (?:\w+ ){0,2}globally$/i, '* install -g', '* i -g', '* add -g'],
];

const knownProgram = pattern`^(?:sudo|git|gh|npm|npx|yarn|pnpm|bun|pip3?|uv|poetry|conda|brew|apt|apt-get|cargo|docker|docker-compose|kubectl|helm
  |terraform|curl|wget|ssh|scp|rsync|rm|sed|awk|chmod|chown|pkill|killall|psql|aws|gcloud|pytest|prettier|eslint)$`;

/** A command or flag, in backticks or as plain words that start with a known program. */
export function parseCommand(phrase: string): string | undefined {
  const text = phrase
    .replace(/^(?:(?:the|any|a) )?(?:(?:command|flag|option) )?/i, '')
    .replace(/ (?:commands?|flags?|options?|operations)(?: .*)?$/i, '');
  const quoted = /^`([^`]+)`(?: (?:on|in|for|with|to|when) .*)?$/.exec(text)?.[1];
  if (quoted)
    return /^[a-z./-][\w ./:=*@-]*$/.test(quoted) && quoted !== 'quotation' ? quoted : undefined;
  const command = text.replace(/ (?:on|in|for|with|to|when) .*/i, '');
  const [first = '', ...rest] = command.split(' ');
  const isCommand = knownProgram.test(first) || /^--?[a-z]|\.sh$/i.test(first);
  return isCommand && rest.length <= 3 ? [first.toLowerCase(), ...rest].join(' ') : undefined;
}

export function parseCommandAction(phrase: string): string[] | undefined {
  const [, ...commands] = commandActions.find(([action]) => action.test(phrase)) ?? [];
  if (commands.length > 0) return commands;
  const added = /^(?:commit|stage|check in) (.+)$/i.exec(phrase)?.[1];
  const paths = added ? parseTargets(added)?.filter(parsePath) : undefined;
  if (paths?.length) return paths.map((path) => `git add ${path}`);
  const object = /^(?:(?:use|run|execute|call|invoke|pass|do|(?:commit|push) with) )?(.+)$/i.exec(
    phrase,
  )?.[1];
  const command = object && parseCommand(object);
  return command ? [command] : undefined;
}
