import { defineProgram, type Program } from '../program.js';
import { builds, queries } from '../rule.js';
import { javascript } from './packages/javascript.js';
import { python } from './packages/python.js';
import { defineRunner, inspectInstall, withdrawsRelease } from './packages/shared.js';
import { systemPackages } from './packages/system.js';
import { classifyTask, installsGlobally, publishes } from './project.js';

export const packages: Program[] = [
  ...javascript,
  ...python,
  ...systemPackages,
  defineProgram('gem', { hasHelp: true, fallback: installsGlobally }, [
    { rule: publishes, words: 'push' },
    { rule: withdrawsRelease, words: 'yank' },
    { rule: withdrawsRelease, words: 'owner', flags: '-a --add -r --remove' },
    { rule: queries, words: 'list|search|info|env|which|contents|outdated|owner' },
    { rule: builds, words: 'build' },
  ]),
  {
    names: 'bundle bundler composer',
    hasHelp: true,
    inspect(cmd) {
      if (cmd.operands.length === 0) return inspectInstall(cmd);
    },
    subcommands: [
      defineRunner('exec'),
      { names: 'install update add require remove lock dump-autoload', inspect: inspectInstall },
      { names: 'list show info outdated check validate audit why licenses', fallback: queries },
      { names: 'run run-script', inspect: (cmd) => classifyTask(cmd.operands[0] ?? '') },
      { names: 'test lint', fallback: builds },
      { names: 'global', fallback: installsGlobally },
    ],
  },
  defineProgram('pod', { hasHelp: true }, [
    { rule: publishes, words: 'trunk|repo push' },
    { rule: withdrawsRelease, words: 'trunk delete|deprecate|add-owner|remove-owner' },
    { rule: builds, words: 'install|update|outdated' },
  ]),
  defineProgram('nuget', {}, [
    { rule: publishes, words: 'push' },
    { rule: withdrawsRelease, words: 'delete' },
    { rule: builds, words: 'restore|pack|list' },
  ]),
];
