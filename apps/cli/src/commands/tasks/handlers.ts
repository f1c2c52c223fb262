import { computeCoverage, loadTask } from '#jev-proxy/tasks';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatCoverage, formatTasks, formatWarnings } from './format.js';

export const listTasks = withService(async ({ tasks }, options: OutputOptions) =>
  printResult(options, await tasks.list(), formatTasks),
);

export const addTask = withService(async ({ tasks }, path: string, options: OutputOptions) => {
  // Also validated locally, so that errors include the file path and line.
  const { policy, warnings } = loadTask(path);
  const reply = { ...(await tasks.register(policy)), warnings };
  printResult(options, reply, ({ task }) => `${formatWarnings(warnings)}${task} is now in force.`);
});

export function lintTask(path: string, options: OutputOptions): void {
  const { policy, warnings } = loadTask(path);
  const coverage = computeCoverage(policy);
  const text = `${formatWarnings(warnings)}${policy.task} is valid.\n\n${formatCoverage(coverage)}`;
  printResult(options, { policy, warnings, coverage }, () => text);
}
