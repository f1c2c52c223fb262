import type { Profile } from '#config';
import { getDefaultAgentId, loadConnection, loadEnvironment, resolveHome } from '#config';
import type { Status } from '#contract';
import {
  type AgentClient,
  agentClients,
  clientTitles,
  ensureProfileKeys,
  findUnsupportedSyntax,
  installIntegration,
  isClientInstalled,
  type LaunchConfig,
  listSettingsFiles,
  loadSavedProfile,
  parseClientNames,
  planConnect,
  planDisconnect,
  type SavedProfile,
  saveProfile,
  uninstallIntegration,
} from '#integrations/connect';
import { resolveProjectContext } from '#integrations/hooks';
import { printLines } from '../../output.js';
import { promptConfirmation } from '../../prompt.js';
import { resolveJevConsent, startAndGetStatus } from './consent.js';
import { printChange, reportFailure } from './format.js';
import type { ClaudeHook } from './launch.js';
import { buildLaunchConfig, chooseClaudeHook, listUnsavedSettings } from './launch.js';
import { printShadowState, setShadow } from './shadow.js';

interface Options {
  project?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  skipPrompts?: Profile['skip_prompts'];
  agentId?: string;
  jev?: boolean;
  shadow?: boolean;
  claudeHook?: ClaudeHook;
}

interface ConnectContext extends Options {
  home: string;
  directory: string | undefined;
  hook: ClaudeHook | undefined;
}

const { env } = process;

export async function connectClients(names: string[], options: Options): Promise<void> {
  const directory = options.project ? resolveProjectContext(process.cwd()).workspace : undefined;
  const requestedClients = selectClients(names, directory);
  const hook = requestedClients.includes('claude') ? chooseClaudeHook(env, options) : undefined;
  const context = { ...options, home: resolveHome(env), directory, hook };
  const clients = requestedClients.filter((client) => previewChanges(client, context));
  if (clients.length === 0) return;
  if (options.dryRun) return printLines('Nothing was changed.');
  const isConfirmed = options.yes ?? (await promptConfirmation('Make these changes?'));
  if (isConfirmed === undefined)
    throw new Error('Nothing was changed. To make the change, add --yes.');
  if (!isConfirmed) return reportFailure('Nothing was changed.');

  const status = await startAndGetStatus(env);
  checkCaller(status.caller, options);
  const jev = await resolveJevConsent(env, status, clients, options);
  const unsaved = listUnsavedSettings(env);
  if (unsaved.length > 0) {
    printLines(
      `Put ${unsaved.join(', ')} in ${context.home}/.env: a hook may start the service without this shell.`,
    );
  }
  for (const client of clients) {
    try {
      const profile = await buildProfile(client, { ...context, jev }, status.caller);
      connectClient(client, context, profile);
      if (context.shadow === undefined) continue;
      await setShadow(profile.agent_id, context.shadow);
      printShadowState(profile.agent_id, context.shadow);
    } catch (error) {
      reportFailure(`${clientTitles[client]} is not connected. ${(error as Error).message}`);
    }
  }
}

function selectClients(names: string[], directory: string | undefined): AgentClient[] {
  const supported = agentClients.filter((client) => listSettingsFiles(client, env, directory)[0]);
  const named = parseClientNames(names);
  const unsupported = named.find((client) => !supported.includes(client));
  if (unsupported)
    throw new Error(`${clientTitles[unsupported]} has no project settings. Leave out --project.`);
  if (named.length > 0) return named;
  const installed = supported.filter((client) => isClientInstalled(client, env));
  if (installed.length > 0) return installed;
  throw new Error(`No client was found. Name one of: ${agentClients.join(', ')}.`);
}

function buildClientLaunch(client: AgentClient, { hook }: ConnectContext, key = ''): LaunchConfig {
  const launch = buildLaunchConfig(env);
  const isHttp = client === 'claude' && hook === 'http';
  return isHttp ? { ...launch, http: { url: loadConnection(env).url, key } } : launch;
}

const isPluginMode = (client: AgentClient, { hook }: ConnectContext): boolean =>
  client === 'claude' && hook === 'plugin';

/** Returns false if the client's settings cannot be edited. */
function previewChanges(client: AgentClient, context: ConnectContext): boolean {
  const { home, directory, dryRun, yes } = context;
  try {
    const launch = buildClientLaunch(client, context, loadSavedProfile(home, client)?.http_key);
    const planChange = isPluginMode(client, context) ? planDisconnect : planConnect;
    const targets = listSettingsFiles(client, env, directory);
    const changes = targets.map((target) => planChange(home, target, launch));
    if (dryRun || !yes) changes.forEach(printChange);
    return true;
  } catch (error) {
    const { message } = error as Error;
    reportFailure(
      `${clientTitles[client]} is not connected, and its file is left alone. ${message}`,
    );
    return false;
  }
}

function checkCaller({ role, agent_id }: Status['caller'], { agentId, shadow }: Options): void {
  if (shadow !== undefined && role !== 'admin') {
    throw new Error(
      '--shadow and --no-shadow need an admin key. Ask an admin for "standing shadow".',
    );
  }
  if (role === 'reviewer') {
    throw new Error('STANDING_KEY has the reviewer role. Deciding needs an agent or admin key.');
  }
  const envAgentId = loadEnvironment(env).STANDING_AGENT_ID;
  if (agentId && envAgentId && agentId !== envAgentId) {
    throw new Error(`STANDING_AGENT_ID is ${envAgentId}, which overrides --agent-id. Unset it.`);
  }
  const requestedAgentId = agentId ?? envAgentId;
  if (requestedAgentId && agent_id && !`${requestedAgentId}/`.startsWith(`${agent_id}/`)) {
    throw new Error(`STANDING_KEY is bound to the agent ${agent_id}, not ${requestedAgentId}.`);
  }
}

function connectClient(client: AgentClient, context: ConnectContext, profile: SavedProfile): void {
  saveProfile(context.home, client, profile);
  const targets = listSettingsFiles(client, env, context.directory);
  if (isPluginMode(client, context)) {
    for (const target of targets) uninstallIntegration(context.home, target);
    return printLines(
      `Claude Code's plugin will decide as ${profile.agent_id}. Without the plugin, nothing is governed.`,
    );
  }
  const launch = buildClientLaunch(client, context, profile.http_key);
  const changes = targets.map((target) => installIntegration(context.home, target, launch));
  const syntaxErrors = changes.flatMap(({ target, to }) => findUnsupportedSyntax(target, to!));
  if (syntaxErrors.length > 0) throw new Error(`Standing was added, but ${syntaxErrors.join(' ')}`);
  const state = changes.some(({ from, to }) => from !== to) ? 'connected' : 'already connected';
  printLines(
    `${clientTitles[client]} is ${state}, as the agent ${profile.agent_id}.`,
    ...changes.map(({ target }) => `  ${target.path}`),
  );
  if (client === 'codex') {
    printLines(
      '',
      '  ONE STEP IS LEFT. Codex SILENTLY SKIPS a hook until you trust it, and runs every call.',
      '  Start Codex, type /hooks, and trust each Standing hook. Then check: standing doctor',
      '',
    );
  }
  if (changes.every(({ target }) => target.kind === 'mcp')) {
    printLines(
      '  It has no hooks: its model may ask Standing, but only "standing gateway" can block a call.',
    );
  }
}

async function buildProfile(
  client: AgentClient,
  context: ConnectContext,
  caller: Status['caller'],
): Promise<SavedProfile> {
  const saved = loadSavedProfile(context.home, client);
  const connection = loadConnection(env);
  const profile: SavedProfile = {
    key: undefined,
    made: {},
    ...saved,
    agent_id:
      context.agentId ??
      loadEnvironment(env).STANDING_AGENT_ID ??
      caller.agent_id ??
      saved?.agent_id ??
      getDefaultAgentId(client),
    skip_prompts: context.skipPrompts ?? saved?.skip_prompts ?? 'none',
    jev: context.jev ?? saved?.jev,
  };
  if (client === 'claude' && context.claudeHook) profile.claude_hook = context.claudeHook;
  if (caller.role !== 'admin') return { ...profile, key: connection.key };
  // --project leaves the user-level HTTP hook installed, so its key is kept.
  const needsHttpKey =
    client === 'claude' && (context.project ? Boolean(saved?.http_key) : context.hook === 'http');
  return ensureProfileKeys(connection, client, profile, needsHttpKey);
}
