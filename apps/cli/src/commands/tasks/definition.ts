import type { Command } from 'commander';
import { createJsonOption, createLazyAction } from '../options.js';

export function defineTasks(program: Command): void {
  const tasks = program.command('tasks').description('list, add and lint task policies');
  tasks
    .command('list', { isDefault: true })
    .description('list the task policies in force')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'listTasks'));
  tasks
    .command('add')
    .description('put a task policy in force on every replica')
    .argument('<file>', 'a YAML file')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'addTask'));
  tasks
    .command('lint')
    .description(
      "show a task policy's faults and coverage; needs no server, and exits 1 on a fault",
    )
    .argument('<file>', 'a YAML file')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'lintTask'));
}
