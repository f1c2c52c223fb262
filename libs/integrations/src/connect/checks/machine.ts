import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quoteShellWord } from '#common/text';
import { adminKeyFile, type Environment, getProfileFileName, resolveHome } from '#config';
import { agentClients, clientTitles, listSettingsFiles, type SettingsFile } from '../clients.js';
import { installRecordsFile } from '../install-records.js';
import { getHandlerTarget, getJsonValue, isStandingHook, listHooks } from '../merge.js';
import { readSettings } from '../settings-file.js';
import { createFault, createOk, createWarning, type Diagnostic } from './diagnostic.js';
import { listSettingsPaths } from './disabling-settings.js';
import { readHttpHooks } from './integrations.js';

const hasModeBits = (path: string, bits: number): boolean =>
  ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & bits) !== 0;

/** Returns [] on a parse error, which `checkIntegrations` reports. */
function tryList<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

export function checkFileModes(env: Environment): Diagnostic[] {
  const home = resolveHome(env);
  const profiles = agentClients.map(getProfileFileName);
  const secrets = [adminKeyFile, '.env', installRecordsFile, ...profiles];
  const settings = agentClients.flatMap((client) => listSettingsFiles(client, env));
  const formatDetail = (problem: string, path: string, mode: string): string =>
    `${problem} ${path}. Run: chmod ${mode} ${quoteShellWord(path)}`;
  const diagnostics = [
    ...secrets
      .map((name) => join(home, name))
      .filter((path) => hasModeBits(path, 0o077))
      .map((path) => createFault('files', formatDetail('Other users can open', path, '600'))),
    ...[home, ...settings.map(({ path }) => path)]
      .filter((path) => hasModeBits(path, 0o002))
      .map((path) => createFault('files', formatDetail('Any user can change', path, 'o-w'))),
    ...settings
      .filter((file) => hasModeBits(file.path, 0o044) && tryList(() => readHttpHooks(file))[0])
      .map(({ path }) => formatDetail('Others can read the key in', path, '600'))
      .map((detail) => createWarning('files', detail)),
  ];
  return diagnostics.length > 0 ? diagnostics : [createOk('files', 'Only you can read the keys.')];
}

const jevPattern = /(?<![a-z])jev(?![a-z])|typesafe/i;

/** Detects, by name, other hooks and plugins that send the same calls to Jev. */
export function checkOtherJevHooks(env: Environment, project: string): Diagnostic[] {
  const details = agentClients.flatMap((client) =>
    [...listSettingsFiles(client, env), ...listSettingsFiles(client, env, project)]
      .flatMap((target) => tryList(() => listHookFiles(target)))
      .filter((path) => tryList(() => readHookNames(path)).some((name) => jevPattern.test(name)))
      .map(
        (path) => `${clientTitles[client]} has another hook or plugin that names Jev, in ${path}`,
      ),
  );
  if (details.length === 0) return [createOk('other hooks', 'No other hook or plugin names Jev.')];
  return [...new Set(details)].map((detail) => createWarning('other hooks', detail));
}

function listHookFiles({ client, kind, path }: SettingsFile): string[] {
  const directory = dirname(path);
  if (kind === 'mcp' || !existsSync(directory)) return [];
  if (client === 'claude') return listSettingsPaths(directory);
  if (client !== 'copilot' && client !== 'opencode') return [path];
  return readdirSync(directory)
    .map((name) => join(directory, name))
    .filter((other) => other !== path);
}

function readHookNames(path: string): string[] {
  const text = readSettings(path) ?? '';
  if (!path.endsWith('.json')) return [text];
  const plugins = Object.entries(getJsonValue(text, ['enabledPlugins']) ?? {});
  const hooks = listHooks(text).filter((hook) => !isStandingHook(hook));
  const pluginNames = plugins.flatMap(([name, isEnabled]) => (isEnabled ? name : []));
  return [...pluginNames, ...hooks.map(({ handler }) => getHandlerTarget(handler))];
}
