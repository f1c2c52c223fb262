import { quoteShellWord } from '#common/text';
import { type ToolCall, toObject, toText, tryParseJson } from '#integrations/hooks';
import type { JsonLine } from './lines.js';

type CodexToolCall = ToolCall & { directory?: string };

const shellTools = new Set(['exec_command', 'shell_command', 'shell', 'container.exec']);

/** Older clients record a command as argv, usually `bash -lc SCRIPT`. */
function parseShellCall(args: JsonLine): CodexToolCall {
  const command = args.cmd ?? args.command;
  const directory = toText(args.workdir ?? args.working_directory);
  if (!Array.isArray(command)) return { tool: 'Bash', input: { command }, directory };
  const words = command.map(String);
  const [program = '', second = '', script] = words;
  if (program === 'apply_patch') return { tool: program, input: { command: second }, directory };
  const isScript =
    words.length === 3 && /(?:^|\/)(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(second);
  return {
    tool: 'Bash',
    input: { command: isScript ? script : words.map(quoteShellWord).join(' ') },
    directory,
  };
}

/** Maps a response item to the tool name and input that Codex sends to hooks. */
export function parseCodexCall(item: JsonLine): CodexToolCall | undefined {
  if (item.type === 'local_shell_call') return parseShellCall(toObject(item.action));
  const name = toText(item.name);
  if (!name) return undefined;
  if (item.type === 'custom_tool_call') {
    return { tool: name, input: { [name === 'apply_patch' ? 'command' : 'input']: item.input } };
  }
  if (item.type !== 'function_call') return undefined;
  const input = toObject(tryParseJson(String(item.arguments)));
  const namespace = toText(item.namespace);
  if (namespace?.startsWith('mcp__'))
    return { tool: `${namespace.replace(/__$/, '')}__${name}`, input };
  if (shellTools.has(name)) return parseShellCall(input);
  // Hooks receive the namespace and the name with no separator, except for `spawn_agent`.
  if (namespace && namespace !== 'functions' && name !== 'spawn_agent')
    return { tool: namespace + name, input };
  return { tool: name, input: name === 'apply_patch' ? { command: input.input } : input };
}
