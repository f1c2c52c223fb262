import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { getNodePath } from 'jsonc-parser';
import { stringify } from 'safe-stable-stringify';
import { parse } from 'smol-toml';
import type { Environment } from '#config';
import { getConfigDirectory } from '../clients.js';
import { computeSha256 } from '../install-records.js';
import { type HookEntry, isStandingHook, listHooks } from '../merge.js';
import { readSettings, withPathInErrors } from '../settings-file.js';

interface CodexConfig {
  features?: { hooks?: boolean };
  hooks?: { state?: Record<string, { enabled?: boolean; trusted_hash?: string }> };
}

const loadConfig = (path: string): CodexConfig =>
  withPathInErrors(path, () => parse((readSettings(path) ?? '').replace(/^\uFEFF/, '')));

export const findCodexDisablingSettings = (env: Environment, project: string): string[] =>
  [getConfigDirectory('codex', env), join(project, '.codex')]
    .map((directory) => join(directory, 'config.toml'))
    .filter((path) => loadConfig(path).features?.hooks === false)
    .map((path) => `"hooks = false" under [features] in ${path} switches its hooks off.`);

/** Codex stores the hash of each trusted hook, keyed by file, event and index. */
export function findUntrustedCodexHooks(env: Environment, path: string, text: string): string[] {
  const states =
    loadConfig(join(getConfigDirectory('codex', env), 'config.toml')).hooks?.state ?? {};
  const files = [path, join(realpathSync(dirname(path)), basename(path))];
  const isTrusted = ({ event, handler, node }: HookEntry): boolean => {
    const event_name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
    const [, , group, , index] = getNodePath(node);
    const hash = computeSha256(stringify({ event_name, hooks: [{ async: false, ...handler }] })!);
    return files.some((file) => {
      const state = states[`${file}:${event_name}:${group}:${index}`];
      return state?.trusted_hash === `sha256:${hash}` && state.enabled !== false;
    });
  };
  const skipped = listHooks(text).filter((hook) => isStandingHook(hook) && !isTrusted(hook));
  if (skipped.length === 0) return [];
  const events = skipped.map(({ event }) => event).join(', ');
  return [`Codex silently skips these hooks until you trust and enable them in /hooks: ${events}.`];
}
