// MCP tools and other tools without a handler. Findings can only raise their class.
import { isHighRiskClass } from '#kernel';
import { normalizeResource } from '../effects/command.js';
import { describeTool, isReadOnlyTool } from './tool-effects.js';
import { inspectCode } from '../languages/code.js';
import { classifySql } from '../languages/sql.js';
import { classifyVerb } from '../programs/verbs.js';
import { queries, type Rule } from '../rule.js';
import { isStringArray, isToolInput, ToolCall, type ToolHandler } from './call.js';
import { isClientToolName } from './client-tools.js';
import * as files from './files.js';
import { analyzeToolCommand } from './shell.js';
import { inspectUrl } from './web.js';

/** Tools of the official MCP filesystem server, under any server prefix. */
const fileTools: [RegExp, ToolHandler][] = [
  [/read_(?:text_|media_)?file$/, files.inspectRead],
  [/read_multiple_files$/, files.inspectReadMany],
  [/write_file$/, files.inspectWrite],
  [/edit_file$/, files.inspectEdit],
  [/move_file$/, files.inspectMove],
  [/create_directory$/, files.inspectMkdir],
];

const sqlKey = /^(?:sql|q|cypher|stmt|statements?)$|(?:sql|query|queries)$/;
const sqlStart =
  /^\W{0,200}(?:--|\/\*|(?:select|with|insert|begin|do|copy|match|explain|set|use|create)\s|delete\s+from\s|truncate\s|update\s+\S+\s+set\s|(?:drop|alter)\s+(?:table|database|schema|index|view|materialized|user|role|owned|keyspace|type|function|extension)\b)/i;
const shellKey =
  /^(?:(?:shell|bash)_?)?(?:commands?|cmd|script|argv|command_?line)$|^(?:shell|bash)$/;
const pathKey = /(?:path|file|filename|dir|directory|folder|source|destination|target|uri)s?$/;
/** Keys of search expressions, in which `.*` or `.env` is not a path. */
const searchKey = /(?:pattern|regexp?|query|queries|search|term|keyword)s?$|^q$/;
const proseKey = /^(?:body|title|description|content|text|message|comment|prompt|summary|reason)$/;
const changingWord = /^(?:write|edit|create|update|append|save|put|replace|move|rename)$/;

const isHighRiskRule = (rule?: Rule): rule is Rule =>
  rule !== undefined && isHighRiskClass(rule.class);

/** Matches `mcp__SERVER__`, and Gemini CLI's `mcp_SERVER_` if the server's name has a read verb. */
const serverPrefix = /^.*__|^mcp_(?:[^_]*-)?(?:get|list|search|describe|find)(?:-[^_]*)?_/;

/** Nouns for records of an operation, which the preceding verb modifies: `delete_requests`. */
const recordNoun = /^(?:requests?|events?|markers?|logs?|history)$/;
/** Verbs that are coordinated with `delete` as modifiers: `create_and_delete_events`. */
const modifierVerb = /^(?:create|insert|add|update|edit|write)$/;

/** Returns the words that can be a verb. In `list_delete_markers`, only the first can. */
function listVerbCandidates(words: string[], hasServerPrefix: boolean): string[] {
  const readVerbIndex = words.findIndex((word) => /^(?:get|list|search|describe|find)$/.test(word));
  if (readVerbIndex === -1) return words;
  return words.filter((word, index) => {
    if (index < readVerbIndex) return true;
    const [previous, next] = [words[index - 1], words[index + 1]];
    if (previous === 'then') return true;
    if (previous === 'and') return next === undefined || !modifierVerb.test(words[index - 2] ?? '');
    // `search` may be the server's name, as in OpenCode's `search_delete_index`.
    const followsServerName = previous === 'search' && !hasServerPrefix;
    const isDeleteVerb = /^(?:delete|remove|destroy|purge|drop)$/.test(word);
    return followsServerName && isDeleteVerb && !recordNoun.test(next ?? '');
  });
}

export function inspectUnrecognizedTool(call: ToolCall, policyRule?: Rule): void {
  const name = call.tool.replace(serverPrefix, '');
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    // The `drop` of this gesture deletes nothing.
    .replace(/drag.(?:and.)?drop/, 'drag')
    .split(/[^a-z]+/);
  const candidates = listVerbCandidates(words, name !== call.tool);
  const verb = candidates.map(classifyVerb).find(isHighRiskRule);
  const effect = describeTool(call.tool, words, call.input);
  const { analysis } = call.shell;
  if (verb)
    analysis.runGuess(() => call.addFinding(call.createInvocation().addEffects([effect], verb)));
  const hasPath = 'path' in call.input || 'paths' in call.input || 'source' in call.input;
  const fileTool = hasPath ? fileTools.find(([ending]) => ending.test(name))?.[1] : undefined;
  fileTool?.(call);
  const isLocal =
    fileTool !== undefined ||
    isClientToolName(call.tool) ||
    (call.isMalformed && analysis.commands.length + analysis.files.writes.length > 0);
  // A tool such as `execute_sql` does what its statements do.
  const isSqlTool =
    words.includes('sql') && Object.entries(call.input).some(([key]) => sqlKey.test(key));
  if (
    !verb &&
    !isLocal &&
    !isSqlTool &&
    policyRule?.class !== 'read_only' &&
    !isReadOnlyTool(words)
  )
    analysis.addEffect(effect);

  const isChange = verb !== undefined || words.some((word) => changingWord.test(word));
  const tool = { words, action: isChange ? 'write' : 'read', isSqlTool } as const;
  const pending: [string, unknown, ToolCall][] = [['', call.input, call]];
  for (const [key, value, owner] of pending) {
    if (typeof value === 'string') inspectText(owner, key, value, tool);
    else if (isStringArray(value) && value.length > 0 && /^(?:command|cmd|argv)$/.test(key))
      analyzeToolCommand(owner, value);
    else if (Array.isArray(value)) for (const item of value) pending.push([key, item, owner]);
    else if (isToolInput(value)) {
      const inner = new ToolCall(call.tool, value, call.shell, call.frame);
      for (const [name, item] of Object.entries(value))
        pending.push([name.toLowerCase(), item, inner]);
    }
  }
}

/** The words of a tool's name, and the action on its paths that they imply. */
type ToolTraits = { words: string[]; action: 'read' | 'write'; isSqlTool: boolean };

function isPathArgument(key: string, text: string): boolean {
  if (pathKey.test(key) || /^(?:~|\.{0,2})\/\S*$/.test(text)) return true;
  const isSearch = searchKey.test(key) && !/file|path|glob|include/.test(key);
  return !isSearch && /^\.\w\S*$/.test(text);
}

function inspectText(call: ToolCall, key: string, text: string, tool: ToolTraits): void {
  const { words, action } = tool;
  if (proseKey.test(key)) return;
  const isQuery = sqlKey.test(key) && !words.includes('search');
  if (
    key.endsWith('sql') ||
    (isQuery && tool.isSqlTool) ||
    ((isQuery || shellKey.test(key)) && sqlStart.test(text))
  ) {
    const rule = classifySql(text);
    const resource = normalizeResource(`${call.tool} ${text}`);
    if (rule !== queries)
      call.shell.analysis.addEffect({ action: 'change', resource, reach: 'external' }, rule);
    if (isHighRiskRule(rule)) call.addFinding(rule, text);
  }
  if (shellKey.test(key)) {
    const { args } = call.input;
    analyzeToolCommand(call, isStringArray(args) && !/\s/.test(text) ? [text, ...args] : text);
  } else if (key === 'code' && words.some((word) => /^(?:exec|execute|run|eval)$/.test(word))) {
    const isJavaScript = /\b(?:const|require|await)\b/.test(text);
    inspectCode(call.createInvocation(text), text, isJavaScript ? 'javascript' : 'python');
  } else if (/^(?:file:|https?:\/\/(?:localhost|127\.|\[::1))/i.test(text)) {
    inspectUrl(call, text);
  } else if (isPathArgument(key, text)) {
    const cmd = call.createInvocation(text);
    const { path, zone } = cmd.classifyPath(text);
    const { settings, pathContext } = cmd.analysis;

    const isSensitive = /^(?:secret|standing|hooks|agent_settings|start_up)$/.test(zone);
    if (isSensitive || settings.isProtected(path, pathContext, action))
      cmd.checkAccess(action, text);
  }
}
