import { Argument, type Command } from 'commander';
import { collectValues, createJsonOption, createLazyAction, parseNumber } from '../options.js';

export function defineKeys(program: Command): void {
  const keys = program.command('keys').description('list, create and revoke keys');
  keys
    .command('list', { isDefault: true })
    .description('list the keys')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listKeys'));
  keys
    .command('create')
    .description('make a key, and print it this once')
    .addArgument(
      new Argument('<role>').choices(['agent', 'gateway', 'source', 'reviewer', 'admin']),
    )
    .option('--name <name>', 'who or what holds it')
    .option('--agent <id>', 'for an agent key: the agent that it speaks for')
    .option('--source <name>', "for a source key: the detector's name")
    .option('--reliability <0..1>', 'for a source key: how far it is trusted', parseNumber)
    .option('--scope <scope>', 'bind it to this scope; may be repeated', collectValues)
    .option('--no-task', 'bar it from setting the task')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'createKey'));
  keys
    .command('revoke <key-id>')
    .description('end a key, on every replica')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'revokeKey'));
}
