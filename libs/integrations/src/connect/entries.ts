import { pathToFileURL } from 'node:url';
import { quoteShellWord } from '#common/text';
import { type HookClient, hookEvents } from '#integrations/hooks';
import type { SettingsFile } from './clients.js';
import { createMcpEntry, type SettingsEntry } from './merge.js';

/** Absolute paths and variables, so that a hook does not depend on the client's environment. */
export interface LaunchConfig {
  node: string;
  bin: string;
  /** standing-hook.sh, which runs `node` and `bin` only if the local service does not respond. */
  script: string;
  plugin: string;
  variables: Record<string, string>;
  /** For Claude Code's HTTP hook. */
  http?: { url: string; key: string };
}

/** Above curl's 8 s plus the Node hook's 27 s: some clients run the call after a timeout. */
const timeoutSeconds = 40;
const httpEvents = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
const unavailableMessage =
  'Standing could not decide this call, so it is blocked. Stop and tell the user.';

/** On these events a hook failure must block the call. */
const isPreCallEvent = (event: string): boolean =>
  /^(PreToolUse|PreSkillShellCommand|BeforeTool|beforeShellExecution|beforeMCPExecution)$/i.test(
    event,
  );

export function buildEntries(
  { client, kind }: SettingsFile,
  launch: LaunchConfig,
): SettingsEntry[] {
  if (kind === 'mcp') {
    const args = [launch.bin, 'mcp', '--client', client];
    return [createMcpEntry({ command: launch.node, args, env: buildEnvironment(launch) })];
  }
  const hookClient = client as HookClient;
  const hooks = hookEvents[hookClient].map((event) => ({
    path: ['hooks', event, -1],
    value: buildHookEntry(hookClient, event, launch),
  }));
  const isVersioned = client === 'cursor' || client === 'copilot';
  return isVersioned ? [{ path: ['version'], value: 1 }, ...hooks] : hooks;
}

function buildHookEntry(client: HookClient, event: string, launch: LaunchConfig): object {
  const baseCommand = buildHookCommand(launch, client === 'copilot' ? [client, event] : [client]);
  // Needed in addition to `onFailure`, which older client versions ignore.
  const command = isPreCallEvent(event)
    ? `${baseCommand} || { echo ${quoteShellWord(unavailableMessage)} >&2; exit 2; }`
    : baseCommand;
  const timeout = timeoutSeconds;
  const blocking = isPreCallEvent(event) && { onFailure: 'block' };
  if (client === 'claude' && launch.http && httpEvents.includes(event)) {
    const url = `${launch.http.url}/v1/hooks/claude`;
    const headers = { Authorization: `Bearer ${launch.http.key}` };
    return { hooks: [{ type: 'http', url, headers, timeout, ...blocking }] };
  }
  switch (client) {
    case 'claude':
    case 'codex':
      return { hooks: [{ type: 'command', command, timeout, ...blocking }] };
    case 'gemini':
      return { hooks: [{ type: 'command', name: 'standing', command, timeout: timeout * 1_000 }] };
    case 'copilot':
      return { type: 'command', bash: command, timeoutSec: timeout };
    case 'cursor':
      return { command: baseCommand, timeout, ...(isPreCallEvent(event) && { failClosed: true }) };
  }
}

/** Clears TYPESAFE_API_KEY, so that a service started by a hook cannot use it without consent. */
const buildEnvironment = ({ variables }: LaunchConfig): LaunchConfig['variables'] => ({
  ...variables,
  TYPESAFE_API_KEY: '',
});

function buildHookCommand(launch: LaunchConfig, args: string[]): string {
  const { script, node, bin } = launch;
  const assignments = Object.entries(buildEnvironment(launch)).map(
    ([name, text]) => `${name}=${quoteShellWord(text)}`,
  );
  return [...assignments, ...[script, node, bin, 'hook', ...args].map(quoteShellWord)].join(' ');
}

export const stubHeader = '// Written by "standing connect". "standing disconnect" removes it.';

/** OpenCode ignores a plugin that fails to load, so the stub blocks calls if the import fails. */
export const buildOpenCodeStub = ({ plugin, variables }: LaunchConfig): string => `${stubHeader}
export const Standing = async (context) => {
  try {
    Object.assign(process.env, ${JSON.stringify(variables)});
    const plugin = await import(${JSON.stringify(pathToFileURL(plugin).href)});
    return await plugin.Standing(context);
  } catch (cause) {
    return {
      'tool.execute.before': async () => {
        throw new Error(${JSON.stringify(unavailableMessage)}, { cause });
      },
    };
  }
};
`;
