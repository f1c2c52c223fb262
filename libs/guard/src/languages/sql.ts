import { getSeverity } from '../finding-list.js';
import { define, queries, type Rule, runsDownload, unresolved } from '../rule.js';
import { DOWNLOAD, hasUnknown } from '../text.js';

export const dropsData = define.dangerous(
  'database.drop',
  'Take a backup first, and let the user drop or empty it.',
);
export const deletesRows = define.dangerous(
  'database.delete',
  'Select the records first, and let the user confirm the delete.',
);
export const updatesAll = define.dangerous(
  'database.update-all',
  'Add a condition that names the records to change.',
);
export const accessesHost = define.dangerous(
  'database.host-access',
  "Keep the query away from the server's own files, programs and processes.",
);
export const changesDatabase = define.unknown('database.change', 'It may change a database.');

export const pickWorseRule = (one: Rule, other: Rule): Rule =>
  getSeverity(other.class) > getSeverity(one.class) ? other : one;

/** String and comment syntax differs between servers, so text is parsed in both dialects. */
const dialects = [
  { opener: /['"]|--|\/\*|(?<![\w$])\$(?:[a-z_]\w{0,62})?\$/gi, hasEscapes: false },
  { opener: /['"`#]|--(?=\s)|\/\*(?!M?!)/g, hasEscapes: true },
];

const executingKeyword = /\b(?:do|plpgsql|exec|execute|immediate|sp_executesql)[\s(]*n?$/i;

/** Returns the most severe rule that any statement in `text` matches. */
export function classifySql(text: string): Rule {
  if (text.includes(DOWNLOAD)) return runsDownload;
  let rule = hasUnknown(text) ? unresolved : queries;
  const isPlain = !/[\\#`$]|--\S|\/\*M?!/.test(text);
  for (const dialect of isPlain ? dialects.slice(0, 1) : dialects) {
    const code = stripLiterals(text, dialect)
      .replace(/\/\*M?!\d*/g, ' ')
      .toLowerCase();
    for (const statement of code.split(/;|\\g\b|^go$/m))
      rule = pickWorseRule(rule, classifyStatement(statement.replace(/\s+/g, ' ').trim()));
  }
  return rule;
}

export const isReadOnlySql = (text: string): boolean => classifySql(text) === queries;

/** Removes comments, and replaces each string literal or quoted identifier with `?`. */
function stripLiterals(text: string, { opener, hasEscapes }: (typeof dialects)[number]): string {
  const pieces: string[] = [];
  let offset = (opener.lastIndex = 0);
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const [token] = match;
    const before = text.slice(offset, match.index);
    const start = opener.lastIndex;
    const closer = token === '--' || token === '#' ? '\n' : token === '/*' ? '*/' : token;
    const isString = closer === token;
    const isEscaped = isString && (hasEscapes || /\We$/i.test(before.slice(-2)));
    const end = findCloser(text, start, closer, isEscaped);
    // The body of a `DO` block and the string after `EXECUTE` are executed immediately.
    const isExecuted = executingKeyword.test(before.slice(-24));
    pieces.push(before, isString ? (isExecuted ? `;${text.slice(start, end)};` : ' ? ') : ' ');
    // Only some servers nest comments. The backslash prevents classification as a read.
    const isOpen = closer !== '\n' && end === text.length;
    if (isOpen || (token === '/*' && text.slice(start, end).includes('/*'))) pieces.push('\\');
    offset = opener.lastIndex = end + closer.length;
  }
  return pieces.join('') + text.slice(offset);
}

function findCloser(text: string, start: number, closer: string, isEscaped: boolean): number {
  for (let index = start; index < text.length; index += isEscaped && text[index] === '\\' ? 2 : 1)
    if (text.startsWith(closer, index)) return index;
  return text.length;
}

const declaration =
  /^(?:grant|revoke|show|comment|create (?:or replace )?(?:trigger|rule|policy|function|procedure))\b|^explain\b(?!.*\banaly[sz]e\b)/;
const drop =
  /(?<!\bon commit )\bdrop (?!default\b|not null\b|identity\b|expression\b)\S|(?<!\bon |\bor )\btruncate (?!\(|on\b)|^(?:flashback|purge|reset master)\b|^(?:create or replace table|restore database)\b|\binsert overwrite\b/;
const deletion = /(?<!\bon |\bor |\bfor |\bafter |\bbefore )\bdelete(?: (?!\()|$)/;
const hostAccess =
  /\b(?:to|from) program\b|\binto (?:out|dump)file\b|\bxp_cmdshell\b|^shutdown\b|\b(?:pg_read_(?:binary_)?file|lo_(?:ex|im)port|load_file|load_extension|writefile|sys_exec) ?\(/;
const read =
  /^[( ]*(?:select|with|show|explain|describe|desc|table|values|use|begin|start transaction|commit|rollback|end|summarize|from|set (?:search_path|statement_timeout|names|nocount))\b|^pragma (?:\w+\.)?(?:table_x?info|\w+_list|index_x?info|\w+_check|\w+$)/;
const hiddenWrite =
  /\\|\b(?:insert|update|merge|into|exec|execute|alter|create|grant|call)\b|\b(?:pg_(?:terminate|cancel|drop|reload|promote|create)\w{0,40}|setval|nextval|set_config|dblink\w{0,20}|lo_unlink|readfile|edit|read_(?:text|blob)|\w{0,40}(?:drop|delete|purge|truncate)_\w{0,40}) ?\(/;

function classifyStatement(statement: string): Rule {
  if (statement === '') return queries;
  if (!declaration.test(statement)) {
    if (drop.test(statement)) return dropsData;
    if (deletion.test(statement)) return deletesRows;
    if (isUnfilteredUpdate(statement)) return updatesAll;
    if (hostAccess.test(statement)) return accessesHost;
  }
  return read.test(statement) && !hiddenWrite.test(statement) ? queries : changesDatabase;
}

function isUnfilteredUpdate(statement: string): boolean {
  const start = statement.search(/(?<!\b(?:on|for|do|key|then|or|after|before) )\bupdate /);
  if (start === -1 || !statement.includes(' set ', start)) return false;
  if (statement.slice(0, start).trimEnd().endsWith('(')) return true;
  // A `WHERE` inside parentheses belongs to a subquery.
  let depth = 0;
  for (const { 0: token, index } of statement.matchAll(/[()]|\bwhere\b/g)) {
    if (index < start) continue;
    if (token !== 'where') depth += token === '(' ? 1 : -1;
    else if (depth === 0) return /^where (?:true|1 ?= ?1|1)$/.test(statement.slice(index));
  }
  return true;
}
