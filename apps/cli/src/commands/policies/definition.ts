import type { Command } from 'commander';
import { createJsonOption, createLazyAction, parseNumber } from '../options.js';

export function definePolicies(program: Command): void {
  definePolicy(program.command('policy').description('list, read, check and switch policies'));
  defineProject(
    program.command('project').description("check or accept this repository's .standing.yaml"),
  );
  defineShadow(program.command('shadow').description('judge and record calls, and stop none'));
  program
    .command('backtest')
    .description('replay the ledger under another policy, and show what would change')
    .argument('<policy>', 'a YAML file, or a shipped name')
    .option(
      '--limit <count>',
      'the most changed decisions, and suspensions, to list',
      parseNumber,
      20,
    )
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'runBacktest'));
}

function definePolicy(policy: Command): void {
  policy
    .command('list', { isDefault: true })
    .description('list the stored policies')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listPolicies'));
  policy
    .command('show')
    .description("print a stored policy's YAML")
    .argument('[policy]', 'a label such as balanced@3, or a digest', 'current')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'showPolicy'));
  policy
    .command('check')
    .description("find a policy's faults; needs no server, and exits 1 if there are any")
    .argument('<policy>', 'a YAML file, or a shipped name')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'checkPolicy'));
  policy
    .command('test')
    .description('run YAML cases against a policy; needs no server, and exits 1 if any fails')
    .argument('<files...>', 'YAML files of cases')
    .option(
      '--policy <policy>',
      'a YAML file or a shipped name, instead of the one that each file names',
    )
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./test.js'), 'testPolicy'));
  policy
    .command('suggest')
    .description('propose rules from what people keep approving or rejecting, with their backtests')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./suggest.js'), 'suggestRules'));
  policy
    .command('switch')
    .description('put a policy in force on every replica')
    .argument('<policy>', 'a YAML file, a shipped name, or a stored label or digest')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'switchPolicy'));
}

function defineProject(project: Command): void {
  const scopeOption = ['--scope <scope>', 'where it applies: this repository by default'] as const;
  project
    .command('status', { isDefault: true })
    .description('show how the file differs from what is in force')
    .option(...scopeOption)
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./project.js'), 'showProject'));
  project
    .command('accept')
    .description('put exactly this file in force, with all that it loosens')
    .option(...scopeOption)
    .option('-y, --yes', 'do not ask')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./project.js'), 'acceptProject'));
}

function defineShadow(shadow: Command): void {
  shadow
    .command('list', { isDefault: true })
    .description('list where shadow mode is on')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./shadow.js'), 'listShadows'));
  const defineTargetCommand = (name: string, description: string): Command =>
    shadow
      .command(name)
      .description(description)
      .option('--agent <id>', 'this agent and its sub-agents')
      .option('--scope <scope>', 'this scope, or a prefix that ends in *')
      .addOption(createJsonOption());
  defineTargetCommand('on', 'start shadow mode').action(
    createLazyAction(() => import('./shadow.js'), 'enableShadow'),
  );
  defineTargetCommand('off', 'end shadow mode')
    .option('--all', 'end it everywhere')
    .action(createLazyAction(() => import('./shadow.js'), 'disableShadow'));
}
