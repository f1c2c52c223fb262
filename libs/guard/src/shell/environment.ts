import type { AnalysisContext } from '../analysis-context.js';
import { disablesStanding, type Rule, runsCode, startsUnhookedAgent } from '../rule.js';
import { hasUnknown, SECRET } from '../text.js';
import type { Scope } from './scope.js';

/** Variables whose value is executed as a command. */
const commandVariables =
  /^(?:(?:GIT_|GH_|MAN|AWS_)?PAGER|(?:GIT_|GIT_SEQUENCE_|KUBE_)?EDITOR|VISUAL|BROWSER|GIT_SSH(?:_COMMAND)?|GIT_EXTERNAL_DIFF|(?:GIT|SSH)_ASKPASS|PROMPT_COMMAND|LESSOPEN)$/;

/** Variables that change which code a program loads, or how the shell parses later input. */
const executionVariables =
  /^(?:PATH|IFS|CDPATH|ENV|BASH_ENV|SHELLOPTS|GLOBIGNORE|PS4|LD_\w+|DYLD_\w+|NODE_OPTIONS|PERL5OPT|RUBYOPT|PYTHONSTARTUP|RIPGREP_CONFIG_PATH|TAR_OPTIONS|GIT_(?:CONFIG\w*|DIR|WORK_TREE|EXEC_PATH))$/;

export const isCommandVariable = (name: string): boolean => commandVariables.test(name);

export function classifyVariable(name: string): Rule | undefined {
  if (name === 'CLAUDE_CODE_SIMPLE') return startsUnhookedAgent;
  return executionVariables.test(name) ? runsCode : undefined;
}

type VariableReader = { analysis: AnalysisContext; scope: Scope; matchedText: string };

export function readVariable(reader: VariableReader, name: string): string {
  const value = reader.scope.getVariable(name);
  if (value === SECRET) reader.analysis.trace.addSecretVariable(name);
  // A literal value that the call assigned, as a test does, is not Standing's secret.
  if (/^STANDING_(?:ADMIN_KEY|KEY|DATABASE_URL)$/.test(name) && hasUnknown(value))
    reader.analysis.addFinding(disablesStanding, reader.matchedText);
  return value;
}
