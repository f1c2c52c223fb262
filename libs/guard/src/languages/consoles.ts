// Database console input: SQL mixed with the console's meta-commands.
import { queries, type Rule } from '../rule.js';
import type { Invocation } from '../shell/invocation.js';
import { splitWords, UNKNOWN } from '../text.js';
import { changesDatabase, classifySql, dropsData, pickWorseRule } from './sql.js';

export type InputClassifier = (text: string, cmd: Invocation) => Rule;

const shellEscape =
  /(?:\\!|\\[gow] {0,8}\||^[ \t]{0,8}(?:system |\.(?:shell|system) |:?!!))(.*)/gim;
const metaCommand = /^[ \t]{0,8}[\\.]([a-z?]\w*\+?)([^\n;\\]*)/gim;
const readOnlyMetaCommand =
  /^(?:d[a-zS]{0,4}\+?|l\+?|list|c|connect|conninfo|[xqtaz?]|timing|pset|echo|s[fv]\+?|tables?|schema|fullschema|headers?|mode|width|databases|indexes|indices|dump|quit|exit|timer|show|separator|nullvalue|print|help)$/;

export const classifyConsoleInput: InputClassifier = (text, cmd) => {
  let rule = queries;
  for (const [, script] of text.matchAll(shellEscape)) {
    cmd.analyzeScript(script!);
    rule = changesDatabase;
  }
  const sql = text.replace(metaCommand, (_, name: string, rest: string) => {
    rule = pickWorseRule(rule, classifyMetaCommand(name, rest, cmd));
    return name === 'copy' ? `;copy ${rest};` : ';';
  });
  // An apparent meta-command may be inside a string literal and contain its closing quote.
  const sqlWithArguments = text.replace(metaCommand, ';show $2;');
  const variants = sqlWithArguments === text ? [sql] : [sql, sqlWithArguments];
  return variants.map(classifySql).reduce(pickWorseRule, rule);
};

function classifyMetaCommand(name: string, rest: string, cmd: Invocation): Rule {
  const words = splitWords(rest.replace(/['"]/g, ''));
  for (const [, script] of rest.matchAll(/(?:`|\bprogram ')([^`']*)/gi)) cmd.analyzeScript(script!);
  if (readOnlyMetaCommand.test(name) && !rest.includes('`')) return queries;
  if (name === 'restore') return dropsData;
  if (/^(?:o|out|output|once|w|backup|save)$/.test(name)) cmd.checkAccess('write', words.at(-1));
  if (/^(?:i|ir|include|read|import)$/.test(name) && words[0])
    return pickWorseRule(changesDatabase, classifySql(readStatementFile(cmd, words[0])));
  return changesDatabase;
}

/** Checks the read of `path` and returns its known content. */
export function readStatementFile(cmd: Invocation, path: string): string {
  if (path === '-') return cmd.stdin ?? UNKNOWN;
  cmd.checkAccess('read', path);
  const text = cmd.findContent(path) ?? UNKNOWN;
  cmd.analysis.files.hasUnknownCode ||= text.includes(UNKNOWN);
  cmd.analysis.consumeBudget(text.length);
  return text;
}
