import { readFileSync } from 'node:fs';
import type { ClientName } from '../events.js';

/** Whether `file` registers Standing's hook for `event`. False if `file` is unreadable. */
export function isHookRegistered(file: string, client: ClientName, event: string): boolean {
  try {
    const { hooks } = JSON.parse(readFileSync(file, 'utf8')) as { hooks: Record<string, unknown> };
    const entries = JSON.stringify(hooks[event]);
    return entries.includes('standing') && entries.includes(` hook ${client}`);
  } catch {
    return false;
  }
}
