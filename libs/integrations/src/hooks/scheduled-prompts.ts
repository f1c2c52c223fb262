import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { computeShortDigest } from './ids.js';
import type { ToolCall } from './model.js';
import { toText } from './payload.js';
import { SessionStore } from './session-store.js';

const schedulingTools = new Set(['CronCreate', 'ScheduleWakeup']);

/** Returns the prompts of Claude Code's task file, which an agent or a repository can also write. */
function readTaskFile(directory: string): unknown[] {
  const path = join(directory, '.claude', 'scheduled_tasks.json');
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return [];
    const { tasks } = JSON.parse(readFileSync(path, 'utf8')) as { tasks: { prompt?: unknown }[] };
    return tasks.map((task) => task?.prompt);
  } catch {
    // The client runs no task from a file that is unreadable or invalid.
    return [];
  }
}

const toDigestKey = (line: string): string => `line-${computeShortDigest(line.trim())}`;

/**
 * Recognizes scheduled prompts, which Claude Code submits like typed ones. They are stored by
 * scope, since a schedule can outlive its session, and matched by their first line, since prompts
 * that are due together arrive joined.
 */
export class ScheduledPrompts {
  constructor(
    private readonly home: string,
    private readonly scope: string,
  ) {}

  addFromCall({ tool, input }: ToolCall): void {
    if (schedulingTools.has(tool)) this.addPrompt(input.prompt);
  }

  addFromTaskFiles(directories: string[]): void {
    for (const prompt of [...new Set(directories)].flatMap(readTaskFile)) this.addPrompt(prompt);
  }

  matchesPrompt(text: string): boolean {
    const store = this.openStore();
    const keys = new Set(store.listNames('line-'));
    const isMatch = keys.size > 0 && text.split('\n').some((line) => keys.has(toDigestKey(line)));
    if (isMatch) store.resetExpiry();
    return isMatch;
  }

  private addPrompt(prompt: unknown): void {
    const firstLine = toText(prompt)?.trim().split('\n', 1)[0];
    if (!firstLine) return;
    const store = this.openStore();
    store.getOrCreate(toDigestKey(firstLine), () => true);
    store.resetExpiry();
  }

  private openStore(): SessionStore {
    return new SessionStore(this.home, 'scheduled', this.scope);
  }
}
