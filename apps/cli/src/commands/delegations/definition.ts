import { Argument, type Command } from 'commander';
import { createJsonOption, createLazyAction, parseList, parseNumber } from '../options.js';

export function defineDelegations(program: Command): void {
  program
    .command('delegate <agent>')
    .description('bound an agent and its sub-agents by tools, scopes and time')
    .option('--tools <names>', 'the tools that it may use, separated by commas', parseList)
    .option('--scopes <names>', 'the scopes that it may work in, separated by commas', parseList)
    .option('--seconds <seconds>', 'how long it may work', parseNumber)
    .option('--reason <text>', 'why, for the ledger')
    .option('--new-agent', 'bind an agent that has made no call yet')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'createDelegation'));

  program
    .command('lift <delegation-id>')
    .description("lift a delegation's bounds")
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'liftDelegation'));

  program
    .command('bulk')
    .description('restore or suspend every agent that a filter matches')
    .addArgument(new Argument('<action>').choices(['restore', 'suspend']))
    .requiredOption('--reason <text>', 'why, for the ledger')
    .option('--agent-prefix <text>', 'root agents whose id starts with this')
    .option('--scope <scope>', 'a scope, or a prefix that ends in *')
    .option('--source <source>', 'for restore: breaches that rest on this source alone')
    .option('--kind <kind>', 'for restore: breaches of this kind; "human" for those by people')
    .option('--model <model>', 'for restore: breaches that rest on this version of Jev alone')
    .option('--since <time>', 'for restore: breaches from this time, such as 2027-01-04T09:00:00Z')
    .option('--until <time>', 'for restore: breaches up to this time')
    .option('--looked-at <time>', 'for restore: skip what came after the dry run at this time')
    .option('--supervisor <name>', 'who supervises, if not you')
    .option('--supervision-seconds <seconds>', 'how long Supervision lasts', parseNumber)
    .option('--dry-run', 'show what would change, and change nothing')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'applyBulkOverride'));
}
