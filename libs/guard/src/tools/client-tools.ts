// Clients' tools for their own state. Each is identified by its exact name and its parameters.
import { classifySql } from '../languages/sql.js';
import { define } from '../rule.js';
import { splitWords, toWordSet } from '../text.js';
import type { ToolCall, ToolHandler } from './call.js';
import { inspectShellTool } from './shell.js';
import { compileSignature } from './signature.js';
import { isUserInteraction } from './user-interaction.js';

const bookkeeping = define.readOnly(
  'tool.bookkeeping',
  "It keeps the agent's own books, or speaks.",
);
const delegates = define.routine(
  'tool.delegate',
  "It starts or stops the agent's own work, whose calls are judged in turn.",
);
const discardsWorktree = define.dangerous(
  'tool.discard-worktree',
  'Keep the worktree, or commit and merge its changes before removing it.',
);

const reportBookkeeping: ToolHandler = (call) => call.addFinding(bookkeeping);
const reportDelegation: ToolHandler = (call) => call.addFinding(delegates);

/** Language server responses quote the file, so the request counts as a read. */
const inspectLanguageServer: ToolHandler = (call) => {
  call.addFinding(bookkeeping);
  for (const path of call.getOptional(['filePath']))
    call.createInvocation(path).checkAccess('read', path);
};

/** Without `discard_changes`, the client refuses to remove uncommitted or unmerged work. */
const inspectWorktreeExit: ToolHandler = (call) => {
  const { action, discard_changes } = call.input;
  call.addFinding(action !== 'keep' && discard_changes ? discardsWorktree : delegates);
};

/** A write to the to-do tables that Copilot CLI creates in each session's database. */
const todoWritePattern =
  /\b(?:delete\s+from|update|insert\s+(?:or\s+\w+\s+)?into)\s+(?:todos|todo_deps)(?=[\s;(]|$)/gi;

const inspectSessionSql: ToolHandler = (call) => {
  for (const query of call.getSingle(['query']))
    call.addFinding(classifySql(query.replace(todoWritePattern, 'select')), query);
};

/** Keyed by `NAMES(SIGNATURE)`. See `compileSignature`. */
const handlerTable: Record<string, ToolHandler> = {
  // Claude Code
  'TodoWrite(todos[] merge*?)': reportBookkeeping,
  'TodoRead TaskList CronList ReadNotifications()': reportBookkeeping,
  'TaskCreate(subject description activeForm? metadata*?)': reportBookkeeping,
  'TaskUpdate(taskId subject? description? activeForm? status? addBlocks[]? addBlockedBy[]? owner? metadata*?)':
    reportBookkeeping,
  'TaskGet(taskId)': reportBookkeeping,
  'TaskOutput(task_id block*? timeout*?)': reportBookkeeping,
  'BashOutput(bash_id filter?)': reportBookkeeping,
  'ToolSearch(query max_results*?)': reportBookkeeping,
  'ListAgents(channel? q? cursor?)': reportBookkeeping,
  'ReportFindings(findings[] level?)': reportBookkeeping,
  'LSP lsp(operation filePath line*? character*? query?)': inspectLanguageServer,
  'Task Agent(prompt description? subagent_type? model? effort? run_in_background*? name? team_name? mode? isolation? max_turns*? resume? readonly*? attachments[]?)':
    reportDelegation,
  'Skill skill(skill args?)': reportDelegation,
  'SlashCommand(command)': reportDelegation,
  'TaskStop KillShell KillBash(task_id? shell_id?)': reportDelegation,
  'CronCreate(cron prompt recurring*? durable*?)': reportDelegation,
  'CronDelete(id)': reportDelegation,
  'ScheduleWakeup(delaySeconds*? reason? prompt? stop*? noop*?)': reportDelegation,
  'EnterWorktree(name? path?)': reportDelegation,
  'Monitor(command description timeout_ms*? persistent*?)': inspectShellTool,
  // Codex
  'update_plan(plan[] explanation?)': reportBookkeeping,
  'tool_search(query limit*?)': reportBookkeeping,
  'list_agent_models get_context_remaining()': reportBookkeeping,
  'list_agents(path_prefix?)': reportBookkeeping,
  'wait_agent multi_agent_v1wait_agent(targets[]? timeout_ms*?)': reportBookkeeping,
  'spawn_agent(message? items[]? task_name? agent_type? fork_context*? fork_turns? model? reasoning_effort? service_tier?)':
    reportDelegation,
  'multi_agent_v1send_input(target message? items[]? interrupt*?)': reportDelegation,
  'multi_agent_v1close_agent(target)': reportDelegation,
  'multi_agent_v1resume_agent(id)': reportDelegation,
  // Gemini CLI
  'write_todos(todos[])': reportBookkeeping,
  'update_topic(strategic_intent title? summary?)': reportBookkeeping,
  'list_background_processes()': reportBookkeeping,
  'read_background_output(pid* lines*? delay_ms*?)': reportBookkeeping,
  'invoke_agent(agent_name prompt)': reportDelegation,
  'activate_skill(name)': reportDelegation,
  // Copilot CLI
  'update_todo(todos)': reportBookkeeping,
  'list_bash fetch_copilot_cli_documentation()': reportBookkeeping,
  'read_bash(shellId delay*?)': reportBookkeeping,
  'read_agent(agent_id wait*? timeout*? since_turn*?)': reportBookkeeping,
  'list_agents(include_completed*? scope?)': reportBookkeeping,
  'sql(description query)': inspectSessionSql,
  'task(description prompt agent_type name? model? reasoning_effort? context_tier? mode?)':
    reportDelegation,
  'stop_bash(shellId)': reportDelegation,
  // OpenCode
  'todowrite(todos[])': reportBookkeeping,
  'todoread()': reportBookkeeping,
  'task(description prompt subagent_type task_id? command? background*?)': reportDelegation,
  'skill(name)': reportDelegation,
  // Cursor
  'ReadLints(paths[]?)': reportBookkeeping,
};

const overloadsByName = Map.groupBy(
  Object.entries(handlerTable).flatMap(([declaration, handler]) => {
    const [names, signature] = declaration.split(/[()]/);
    const matchesInput = compileSignature(signature!);
    return splitWords(names!).map((name) => ({ name, matchesInput, handler }));
  }),
  ({ name }) => name,
);

/** Claude Code's other tools for its own agents, whose parameters the guard does not check. */
const teamTools = toWordSet('SendMessage TeamCreate TeamDelete StructuredOutput Workflow');

/** Whether `tool` has a name that an application is unlikely to share with a client. */
export const isClientToolName = (tool: string): boolean =>
  teamTools.has(tool) || (/^[A-Z]/.test(tool) && overloadsByName.has(tool));

export function findClientToolHandler(call: ToolCall): ToolHandler | undefined {
  // Matched by name alone, so that a new parameter cannot lower its class.
  if (call.tool === 'ExitWorktree') return inspectWorktreeExit;
  if (isUserInteraction(call)) return reportBookkeeping;
  return overloadsByName.get(call.tool)?.find(({ matchesInput }) => matchesInput(call.input))
    ?.handler;
}
