import type { Command } from 'commander';
import { collectValues, createJsonOption, createLazyAction } from '../options.js';
import { restrictionCommands } from './subcommands.js';

export function defineRestrictions(program: Command): void {
  const restrict = program
    .command('restrict')
    .description('forbid an action to every agent in this repository, until you remove it');
  restrict
    .command('list', { isDefault: true })
    .description('list the restrictions')
    .option('--scope <scope>', 'only those that apply in this scope')
    .option('--agent <id>', 'only those that apply to this agent')
    .option('--session <id>', "with --agent: also those inferred from this session's prompts")
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listRestrictions'));
  restrict
    .command('remove <restriction-id>')
    .description('remove a restriction')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'removeRestriction'));
  for (const [name, [, parameters, description]] of Object.entries(restrictionCommands)) {
    const command = restrict.command(`${name} ${parameters}`.trim()).description(description);
    if (parameters && name !== 'only')
      command.option('--except <target>', 'what stays permitted (repeatable)', collectValues);
    command
      .option('--scope <scope>', "where it applies: this repository by default, '*' for everywhere")
      .option('--agent <id>', 'only for this agent and its sub-agents')
      .option('--reason <text>', 'why, for the record')
      .addOption(createJsonOption())
      .action(createLazyAction(() => import('./handlers.js'), 'addRestriction'));
  }
}
