import { Command, CommanderError } from 'commander';
import { escapeInvisible } from '#common/text';
import { version } from '#config/installation';
import { defineAdvice } from './commands/advice/definition.js';
import { defineAgents } from './commands/agents/definition.js';
import { defineConnect } from './commands/connect/definition.js';
import { defineConsole } from './commands/console/definition.js';
import { defineDelegations } from './commands/delegations/definition.js';
import { defineGuard } from './commands/guard/definition.js';
import { defineHook } from './commands/hook/definition.js';
import { defineKeys } from './commands/keys/definition.js';
import { defineLedger } from './commands/ledger/definition.js';
import { defineMcp } from './commands/mcp/definition.js';
import { definePolicies } from './commands/policies/definition.js';
import { defineReplay } from './commands/replay/definition.js';
import { defineRestrictions } from './commands/restrictions/definition.js';
import { defineReviews } from './commands/reviews/definition.js';
import { defineService } from './commands/service/definition.js';
import { defineTasks } from './commands/tasks/definition.js';

/** EX_USAGE, distinct from the exit codes 0 to 2 that encode a verdict. */
const usageExitCode = 64;

const program = new Command('standing')
  .description("Decides each of an AI agent's tool calls on its whole record.")
  .version(version)
  .enablePositionalOptions()
  .exitOverride();

defineService(program);
defineConnect(program);
defineAgents(program);
defineKeys(program);
defineGuard(program);
defineReplay(program);
defineLedger(program);
defineReviews(program);
defineRestrictions(program);
defineDelegations(program);
definePolicies(program);
defineTasks(program);
defineAdvice(program);
defineConsole(program);
defineHook(program);
defineMcp(program);

// EPIPE from a reader such as `head` is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : usageExitCode;
  } else {
    console.error((error as Error).message.split('\n').map(escapeInvisible).join('\n'));
    // For these commands exit code 1 is a verdict, so errors use `usageExitCode`.
    process.exitCode = ['guard', 'verify'].includes(program.args[0]!) ? usageExitCode : 1;
  }
}
