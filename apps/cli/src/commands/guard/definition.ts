import type { Command } from 'commander';
import { createJsonOption, createLazyAction } from '../options.js';

export function defineGuard(program: Command): void {
  program
    .command('guard')
    .description('classify a shell command, with no service: exits 0 allow, 1 deny, 2 ask')
    .argument('[command...]', 'the command, best given as one quoted argument')
    .option('--explain', 'show which part of the command met which rule')
    .option('--batch', 'read JSON Lines of {command, cwd}, and write {class, rule} for each')
    .option('--no-jev', 'never send the command to Jev, even if a key is set')
    .option('--rules', 'list the rules')
    .option('--cwd <folder>', 'where it would run; the current folder by default')
    .option('--policy <file>', 'the policy whose guard settings apply')
    .addOption(createJsonOption())
    .passThroughOptions()
    .action(createLazyAction(() => import('./handlers.js'), 'runGuard'));
}
