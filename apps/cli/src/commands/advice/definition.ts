import { type Command, Option } from 'commander';
import { collectValues, createJsonOption, createLazyAction, parseNumber } from '../options.js';

const createScopeOption = (): Option =>
  new Option('--scope <scope>', 'by default, this repository or folder');

export function defineAdvice(program: Command): void {
  program
    .command('prune')
    .description('print the turns of a conversation that a goal still needs')
    .argument('<file>', 'a JSON array of turns or a Claude Code transcript; - for standard input')
    .option('--goal <text>', "by default, the user's first and latest turns")
    .addOption(createScopeOption())
    .option('--json', 'print what became of each turn too')
    .action(createLazyAction(() => import('./prune.js'), 'pruneConversation'));
  program
    .command('verify <statement>')
    .description('check a statement: exit 0 if true, 1 if false, and 2 if unsure or not judged')
    .option('--context <text>', 'what to check it against')
    .addOption(createScopeOption())
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'verifyStatement'));
  program
    .command('route <query> <options...>')
    .description('choose among options: exit 0 if sure, and 2 if unsure or not judged')
    .addOption(createScopeOption())
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'routeQuery'));
  defineClassify(program.command('classify').description('get advice on a bounded decision'));
}

function defineClassify(classify: Command): void {
  classify
    .command('ask <decision>', { isDefault: true })
    .description('classify a decision: exit 0 to proceed, and 2 if it needs deeper review')
    .requiredOption('--state <text>', 'the facts that bear on it')
    .requiredOption('--choice <id=description>', 'give 2 to 10', collectValues)
    .addOption(
      new Option('--error-cost <cost>', 'what a wrong route would cost')
        .choices(['low', 'medium', 'high'])
        .makeOptionMandatory(),
    )
    .option('--threshold <confidence>', "counts only above the error cost's floor", parseNumber)
    .addOption(createScopeOption())
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'classifyDecision'));
  classify
    .command('record <trace-id> <route>')
    .description('record the route that was finally taken')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'recordRoute'));
  classify
    .command('report')
    .description('show how often "proceed" named another route than the one taken')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'showRouteReport'));
}
