import { type Command, Option } from 'commander';
import { createJsonOption, createLazyAction, parseNumber } from '../options.js';

export function defineLedger(program: Command): void {
  defineAudit(program.command('audit').description('search, prove and export the ledger'));
  program
    .command('backup <file>')
    .description('save the private database, with its keys and checkpoint')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./backup.js'), 'createBackup'));
  program
    .command('restore <file>')
    .description('bring back a backup, while the service is stopped')
    .option('--replace', "set the home's present database aside")
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./backup.js'), 'restoreBackup'));
}

function defineAudit(audit: Command): void {
  audit
    .command('verify')
    .description('replay the ledger: exits 0 if it is whole, 1 if not')
    .option('--file <file>', 'check a JSON Lines export or an archive, with no service')
    .option('--public-key <hex>', 'the key that must have signed the export')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'verifyLedger'));
  audit
    .command('checkpoint')
    .description("sign every chain's head now, and show the public key")
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'signCheckpoint'));
  audit
    .command('events')
    .description('list the events of all agents, newest first')
    .option('--agent <id>', 'an agent and its sub-agents')
    .option('--scope <scope>', 'a scope, or a prefix that ends in *')
    .option('--type <type>', 'such as decision, review or override')
    .option('--verdict <verdict>', 'allow, ask or deny')
    .option('--since <time>', 'at or after this ISO 8601 time or date')
    .option('--until <time>', 'before this time or date')
    .option('--limit <count>', 'how many (default: 50)', parseNumber)
    .option('--cursor <id>', 'go on from an earlier list')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listEvents'));
  audit
    .command('erase <event-id>')
    .description("remove one event's text for good")
    .option('--reason <text>', 'recorded with the erasure')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'eraseEventText'));
  audit
    .command('archive')
    .description('move old events out of the database, into compressed files')
    .requiredOption('--before <time>', 'events before this ISO 8601 time or date')
    .option('--dry-run', 'only count them')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'archiveEvents'));
  audit
    .command('export [file]')
    .description('write the whole ledger to a new file, or to standard output')
    .addOption(
      new Option('--format <format>', 'by default csv for a .csv file').choices(['jsonl', 'csv']),
    )
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'exportLedger'));
}
