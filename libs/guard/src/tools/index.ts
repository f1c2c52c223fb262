import { queries, unrecognised } from '../rule.js';
import { indexByWord } from '../text.js';
import type { ToolCall, ToolHandler } from './call.js';
import { findClientToolHandler } from './client-tools.js';
import * as files from './files.js';
import { readToolHandlers } from './read-tools.js';
import { inspectPowerShellTool, inspectShellTool, inspectStdinTool } from './shell.js';
import { inspectUnrecognizedTool } from './unrecognized-tools.js';
import { inspectWebFetch, inspectWebSearch } from './web.js';

const handlerTable: Record<string, ToolHandler> = {
  'Bash Shell run_shell_command run_terminal_cmd exec_command shell_command': inspectShellTool,
  local_shell: inspectShellTool,
  PowerShell: inspectPowerShellTool,
  'write_stdin write_bash': inspectStdinTool,
  ...readToolHandlers,
  'Write write_file create create_file': files.inspectWrite,
  'Edit MultiEdit NotebookEdit replace edit_file str_replace search_replace': files.inspectEdit,
  'str_replace_editor str_replace_based_edit_tool': files.inspectEditor,
  'Delete delete_file': files.inspectDelete,
  'apply_patch patch': files.inspectPatch,
  WebFetch: inspectWebFetch,
  'WebSearch google_web_search': inspectWebSearch,
};

/** Maps `read_file` and `ReadFile` to one name. A server prefix, as in `read__file`, is preserved. */
const normalizeToolName = (tool: string): string =>
  tool.toLowerCase().replace(/(?<=[a-z])_(?=[a-z])/g, '');

const handlers = indexByWord(handlerTable, normalizeToolName);

/** Standing's MCP tools, under each client's prefix. They do not execute command arguments. */
const standingTool =
  /^(?:mcp_+(?:plugin_standing_)?)?standing[-_]+(?:decide|get_relations|explain|replay|record_outcome|fuse_\w+|classify_decision|record_route)$/;

function findHandler(call: ToolCall): ToolHandler | undefined {
  const handler = handlers.get(normalizeToolName(call.tool)) ?? findClientToolHandler(call);
  if (handler) return handler;
  return standingTool.test(call.tool) ? () => call.addFinding(queries) : undefined;
}

export function inspectTool(call: ToolCall): void {
  const { tool, shell } = call;
  const handler = findHandler(call);
  const policyRule = shell.analysis.settings.findToolRule(tool);
  if (policyRule || !handler) shell.analysis.addFinding(policyRule ?? unrecognised, tool);
  handler?.(call);
  // A malformed call may be to an application's tool of the same name, such as `delete`.
  if (!handler || call.isMalformed) inspectUnrecognizedTool(call, policyRule);
}
