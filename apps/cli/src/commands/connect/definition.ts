import { type Command, Option } from 'commander';
import { skipPromptChoices } from '#config';
import { createJsonOption, createLazyAction } from '../options.js';

const clients = 'claude, codex, gemini, cursor, copilot, opencode, claude-desktop or windsurf';

export function defineConnect(program: Command): void {
  program
    .command('connect')
    .description('put agent clients under Standing')
    .argument('[client...]', `${clients}; by default, all that are installed`)
    .option('--project', "change this project's settings, not the user's")
    .option('--dry-run', 'show the change, and make nothing')
    .option('-y, --yes', 'make the change without asking; this is no consent to Jev')
    .addOption(
      new Option(
        '--skip-prompts <class>',
        "skip the client's own permission prompt for allowed calls up to this class",
      ).choices(skipPromptChoices),
    )
    .option('--agent-id <id>', "the agent's name in the ledger")
    .option('--shadow', 'judge and record its calls, and stop only a catastrophic one')
    .option('--no-shadow', 'end its shadow mode')
    .option('--jev', 'agree that prompts and tool calls, code included, are sent to Jev')
    .option('--no-jev', 'connect only if nothing is sent to Jev')
    .addOption(
      new Option(
        '--claude-hook <kind>',
        "Claude Code's hook; command by default; plugin leaves it to the plugin; http trusts any server on the port",
      ).choices(['command', 'http', 'plugin']),
    )
    .action(createLazyAction(() => import('./handlers.js'), 'connectClients'));

  program
    .command('disconnect')
    .description("take Standing out of clients' settings, and revoke their keys")
    .argument('[client...]', `${clients}; by default, all`)
    .option('--project', "change this project's settings, not the user's")
    .option('--dry-run', 'show the change, and make nothing')
    .option('-y, --yes', 'accepted for scripts; nothing is asked')
    .action(createLazyAction(() => import('./disconnect.js'), 'disconnectClients'));

  program
    .command('doctor')
    .description("check the service and each client's wiring, and say what leaves this machine")
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./doctor.js'), 'runDiagnostics'));
}
