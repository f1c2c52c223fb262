import type { Command } from 'commander';
import { createLazyAction } from '../options.js';

export function defineConsole(program: Command): void {
  program
    .command('console')
    .description('open the web console, signed in through a link that works once')
    .option('--print', 'only print the link')
    .action(createLazyAction(() => import('./handlers.js'), 'openConsole'));
}
