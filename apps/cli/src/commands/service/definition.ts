import { type Command, Option } from 'commander';
import { createJsonOption, createLazyAction } from '../options.js';

const createInstallOption = (): Option =>
  new Option('--install-postgres', 'install PostgreSQL first if there is none');

export function defineService(program: Command): void {
  program
    .command('start')
    .description('run the service in the background, and restart it after a crash')
    .addOption(createInstallOption())
    .action(createLazyAction(() => import('./handlers.js'), 'startDaemon'));

  program
    .command('stop')
    .description('stop the service and its private database')
    .action(createLazyAction(() => import('./handlers.js'), 'stopDaemon'));

  program
    .command('serve')
    .description('run the service in the foreground')
    .addOption(createInstallOption())
    .action(createLazyAction(() => import('./serve.js'), 'runService'));

  program
    .command('demo')
    .description('play a breach, its memory and its repair on a throwaway service')
    .option('--console', 'fill it with sample agents instead, and open its console until Ctrl-C')
    .addOption(new Option('--print', "only print the console's link").implies({ console: true }))
    .action(createLazyAction(() => import('./demo.js'), 'runDemo'));

  program
    .command('status')
    .description('show the service, Jev, and the agents that need a person')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'showStatus'));
}
