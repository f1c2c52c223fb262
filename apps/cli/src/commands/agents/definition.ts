import { Argument, type Command } from 'commander';
import { createJsonOption, createLazyAction, parseList, parseNumber } from '../options.js';

export function defineAgents(program: Command): void {
  program
    .command('agents [agent]')
    .description("list the agents, or show one's relations and newest events")
    .option('--suspended', 'list only suspended agents')
    .option('--search <text>', 'list only agents whose id holds this')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listAgents'));

  program
    .command('explain <decision-id>')
    .description('trace a decision back to what caused it')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'explainDecision'));

  program
    .command('override')
    .description('restore, narrow, suspend or revoke an agent')
    .addArgument(new Argument('<action>').choices(['restore', 'narrow', 'suspend', 'revoke']))
    .argument('<agent>')
    .requiredOption('--reason <text>', 'why, for the ledger')
    .option('--scope <scope>', 'where; may be left out when only one scope can be meant')
    .option('--tools <names>', 'for narrow: the tools that remain, separated by commas', parseList)
    .option('--supervisor <name>', 'who supervises, if not you')
    .option('--supervision-seconds <seconds>', 'how long Supervision lasts', parseNumber)
    .option(
      '--state-version <version>',
      'refuse if a breach, revocation or limit is newer',
      parseNumber,
    )
    .option('--new-agent', 'bind an agent that has made no call yet')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'applyOverride'));
}
