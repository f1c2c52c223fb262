import { join } from 'node:path';
import type { Environment } from '#config';
import { type AgentClient, getConfigDirectory } from '../clients.js';
import { getJsonValue } from '../merge.js';
import { readSettings, withPathInErrors } from '../settings-file.js';
import { findCodexDisablingSettings } from './codex.js';

/** For each setting, whether its value disables Standing's hooks. */
const disablingSettings = {
  disableAllHooks: (value) => value === true,
  allowManagedHooksOnly: (value) => value === true,
  'env.CLAUDE_CODE_SIMPLE': (value) => value === '1',
  'hooksConfig.enabled': (value) => value === false,
  'hooksConfig.disabled': (value) => Array.isArray(value) && value.includes('standing'),
} satisfies Record<string, (value: unknown) => boolean>;

const claudeManagedPath =
  process.platform === 'darwin'
    ? '/Library/Application Support/ClaudeCode/managed-settings.json'
    : '/etc/claude-code/managed-settings.json';

export const listSettingsPaths = (directory: string): string[] =>
  ['settings.json', 'settings.local.json'].map((name) => join(directory, name));

export const readSetting = (path: string, setting: string): unknown =>
  withPathInErrors(path, () => getJsonValue(readSettings(path) ?? '', setting.split('.')));

const checkSettings = (paths: string[], ...names: (keyof typeof disablingSettings)[]): string[] =>
  [...new Set(paths)].flatMap((path) =>
    names
      .filter((name) => disablingSettings[name](readSetting(path, name)))
      .map((name) => `"${name}" in ${path} switches its hooks off.`),
  );

/** Returns a message for each setting that disables `client`'s hooks in `project`. */
export function findDisablingSettings(
  client: AgentClient,
  env: Environment,
  project: string,
): string[] {
  const user = join(getConfigDirectory(client, env), 'settings.json');
  const claudeProject = listSettingsPaths(join(project, '.claude'));
  const geminiPaths = [user, join(project, '.gemini/settings.json')];
  const copilotPaths = [...listSettingsPaths(join(project, '.github/copilot')), ...claudeProject];
  switch (client) {
    case 'claude':
      return [
        ...checkSettings([user, ...claudeProject], 'disableAllHooks', 'env.CLAUDE_CODE_SIMPLE'),
        ...checkSettings([claudeManagedPath], 'disableAllHooks', 'allowManagedHooksOnly'),
        ...(env.CLAUDE_CODE_SIMPLE === '1' ? ['CLAUDE_CODE_SIMPLE=1 switches its hooks off.'] : []),
      ];
    case 'codex':
      return findCodexDisablingSettings(env, project);
    case 'gemini':
      return checkSettings(geminiPaths, 'hooksConfig.enabled', 'hooksConfig.disabled');
    case 'copilot':
      return checkSettings(copilotPaths, 'disableAllHooks');
    default:
      return [];
  }
}
