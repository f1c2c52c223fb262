import { runsCode } from '../rule.js';
import { isStringArray, type ToolCall, type ToolHandler } from './call.js';

/** Analyzes `command`, a script or an argument vector, in the call's working directory. */
export function analyzeToolCommand(call: ToolCall, command: string | string[]): void {
  const cmd = call.createInvocation(typeof command === 'string' ? command : command.join(' '));
  for (const directory of call.getOptional(['dir_path', 'directory', 'workdir', 'cwd']))
    if (directory !== '') cmd.enterProcess(directory);
  if (typeof command === 'string') call.shell.analyzeScript(command, cmd.frame);
  else call.shell.analyzeCommand(command, cmd.frame);
}

export const inspectShellTool: ToolHandler = (call) => {
  const commands = [call.input.command, call.input.cmd].filter((value) => value !== undefined);
  if (commands.length === 0) call.reportMalformed();
  for (const command of commands) {
    if (typeof command === 'string' || (isStringArray(command) && command.length > 0))
      analyzeToolCommand(call, command);
    else call.reportMalformed();
  }
};

export const inspectPowerShellTool: ToolHandler = (call) => {
  for (const text of call.getSingle(['command']))
    analyzeToolCommand(call, ['pwsh', '-Command', text]);
};

/** Input for a running process is analyzed as a script, since the process may be a shell. */
export const inspectStdinTool: ToolHandler = (call) => {
  call.addFinding(runsCode);
  for (const text of call.getOptional(['chars', 'input'])) analyzeToolCommand(call, text);
};
