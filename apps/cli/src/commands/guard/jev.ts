import { loadSettings } from '#config/server-settings';
import type { Ask } from '#contract/jev';
import type { GuardResult } from '#guard';
import { createAsk } from '#jev';
import { decideTask, shellDeadlineMs, type TaskOutcome } from '#jev-proxy/tasks';

/** Loads settings per request, so that an invalid setting yields `ask` like any other failure. */
const askJev: Ask = (request) =>
  createAsk({ ...loadSettings(process.env).jev!, deadlineMs: shellDeadlineMs })(request);

export const judgeCommand = (command: string, report: GuardResult): Promise<TaskOutcome> =>
  decideTask(
    { task: 'shell-guard', kind: 'bool', input: command },
    { ask: askJev, classify: () => report },
  );
