import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Environment } from '#config';

export const clientTitles = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  copilot: 'Copilot CLI',
  opencode: 'OpenCode',
  'claude-desktop': 'Claude Desktop',
  windsurf: 'Windsurf',
};

export type AgentClient = keyof typeof clientTitles;
export const agentClients = Object.keys(clientTitles) as AgentClient[];

/** A client file that Standing edits. Standing owns the whole of a `plugin` file. */
export interface SettingsFile {
  client: AgentClient;
  kind: 'hooks' | 'mcp' | 'plugin';
  path: string;
}

type SettingsPaths = Partial<Record<SettingsFile['kind'], string>>;

const settingsPaths: Record<AgentClient, { user: SettingsPaths; project?: SettingsPaths }> = {
  // Hook commands contain absolute local paths, so use the uncommitted settings file.
  claude: { user: { hooks: 'settings.json' }, project: { hooks: '.claude/settings.local.json' } },
  codex: { user: { hooks: 'hooks.json' }, project: { hooks: '.codex/hooks.json' } },
  gemini: { user: { hooks: 'settings.json' }, project: { hooks: '.gemini/settings.json' } },
  cursor: {
    user: { hooks: 'hooks.json', mcp: 'mcp.json' },
    project: { hooks: '.cursor/hooks.json', mcp: '.cursor/mcp.json' },
  },
  copilot: {
    user: { hooks: 'hooks/standing.json' },
    project: { hooks: '.github/hooks/standing.json' },
  },
  opencode: {
    user: { plugin: 'plugins/standing.js' },
    project: { plugin: '.opencode/plugins/standing.js' },
  },
  'claude-desktop': { user: { mcp: 'claude_desktop_config.json' } },
  windsurf: { user: { mcp: 'mcp_config.json' } },
};

export function getConfigDirectory(client: AgentClient, env: Environment): string {
  const home = env.HOME || homedir();
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const apps = process.platform === 'darwin' ? join(home, 'Library/Application Support') : config;
  const directories = {
    claude: env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
    codex: env.CODEX_HOME || join(home, '.codex'),
    gemini: join(env.GEMINI_CLI_HOME || home, '.gemini'),
    cursor: join(home, '.cursor'),
    copilot: env.COPILOT_HOME || join(home, '.copilot'),
    opencode: env.OPENCODE_CONFIG_DIR || join(config, 'opencode'),
    'claude-desktop': join(apps, 'Claude'),
    windsurf: join(home, '.codeium/windsurf'),
  };
  return resolve(directories[client]);
}

/** Returns user-level files, or project-level ones if the directory `project` is given. */
export function listSettingsFiles(
  client: AgentClient,
  env: Environment,
  project?: string,
): SettingsFile[] {
  const paths = settingsPaths[client][project ? 'project' : 'user'] ?? {};
  return Object.entries(paths).map(([kind, name]) => ({
    client,
    kind: kind as SettingsFile['kind'],
    path: join(project ?? getConfigDirectory(client, env), name),
  }));
}

export const isClientInstalled = (client: AgentClient, env: Environment): boolean =>
  existsSync(getConfigDirectory(client, env)) ||
  (env.PATH ?? '').split(delimiter).some((path) => path && existsSync(join(path, client)));

/** Lowercases and deduplicates `names`. Throws on an unknown client. */
export function parseClientNames(names: string[]): AgentClient[] {
  const normalized = [...new Set(names.map((name) => name.toLowerCase()))];
  const unknown = normalized.find((name) => !Object.hasOwn(clientTitles, name));
  if (unknown !== undefined) {
    throw new Error(`"${unknown}" is not a client. Choose from: ${agentClients.join(', ')}.`);
  }
  return normalized as AgentClient[];
}

const failClosedMinVersion = '2.1.295';

/** An older version allows the call if an HTTP hook fails. False if the version is unknown. */
export function isClaudeFailClosed(env: Environment): boolean {
  try {
    const output = execFileSync('claude', ['--version'], { env, stdio: 'pipe', timeout: 10_000 });
    const version = /^\d+\.\d+\.\d+/.exec(output.toString())?.[0] ?? '0';
    return version.localeCompare(failClosedMinVersion, 'en', { numeric: true }) >= 0;
  } catch {
    return false;
  }
}
