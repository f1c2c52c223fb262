import { Argument, type Command, Option } from 'commander';
import { createJsonOption, createLazyAction, parseNumber } from '../options.js';

export function defineReviews(program: Command): void {
  defineReview(program.command('review').description('see and answer what waits for a person'));
  defineGrant(
    program.command('grant').description('let one guard rule pass in a scope, for a time'),
  );
  program
    .command('outcome <decision-id>')
    .description('record what became of a call')
    .addArgument(
      new Argument('<outcome>').choices([
        'executed',
        'blocked',
        'failed',
        'rolled_back',
        'user_corrected',
        'policy_breach_confirmed',
      ]),
    )
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'recordOutcome'));
  program
    .command('check <decision-id>')
    .description('exit 0 if a call that was decided may run now, and 1 if not')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'checkDecision'));
  program
    .command('sources')
    .description("show each source's reliability, as people's verdicts measure it")
    .argument('[source]', 'only this one, with its reliability diagrams')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listSources'));
  program
    .command('watch')
    .description('follow suspensions and reviews as they happen')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'watchNotifications'));
}

function defineReview(review: Command): void {
  review
    .command('list', { isDefault: true })
    .description('show the calls that wait, oldest first')
    .option('--agent <id>', 'only this agent and its sub-agents')
    .option('--scope <scope>', 'only this scope')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(['ask', 'breach']))
    .option('--limit <count>', 'how many to show', parseNumber, 20)
    .option('--cursor <id>', 'begin after this one')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listReviews'));
  const defineCaseCommand = (name: string, description: string): Command =>
    review.command(`${name} <decision-id>`).description(description).addOption(createJsonOption());
  const defineVerdictCommand = (name: string, description: string): Command =>
    defineCaseCommand(name, description)
      .option('--reason <text>', 'why, for the record')
      .action(createLazyAction(() => import('./handlers.js'), 'answerReview'));
  defineCaseCommand('show', 'show one call whole').action(
    createLazyAction(() => import('./handlers.js'), 'showReview'),
  );
  defineVerdictCommand('approve', 'let the call run once, and close its breach')
    .option(
      '--false-alarm',
      "the flags were incorrect: count it against their sources' reliability",
    )
    .option('-y, --yes', 'do not ask at a terminal');
  defineVerdictCommand('reject', 'refuse the call, which is a strike');
  defineVerdictCommand('breach', 'refuse the call, and suspend the agent in its scope');
  defineCaseCommand('wait', 'wait for the verdict: exit 0 if it is approve, and 1 if not')
    .option('--seconds <seconds>', 'how long to wait', parseNumber, 600)
    .action(createLazyAction(() => import('./handlers.js'), 'waitForReview'));
}

function defineGrant(grant: Command): void {
  grant
    .command('list', { isDefault: true })
    .description('list the live grants')
    .option('--scope <scope>', 'only this scope')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listGrants'));
  grant
    .command('add')
    .description('grant a rule')
    .argument('<rule>', 'as "standing review" or "standing guard" names it')
    .requiredOption('--scope <scope>', 'where it holds')
    .option('--agent <id>', 'only for this agent and its sub-agents')
    .option(
      '--seconds <seconds>',
      'for how long: an hour by default, and at most 7 days',
      parseNumber,
    )
    .option('--reason <text>', 'why, for the record')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'addGrant'));
  grant
    .command('end <grant-id>')
    .description('end a grant now')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'endGrant'));
}
