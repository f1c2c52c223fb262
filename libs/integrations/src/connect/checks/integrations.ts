import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { StandingError } from '#client';
import {
  type Connection,
  type Environment,
  loadConnection,
  loadProfile,
  resolveHome,
} from '#config';
import { type HookClient, hookEvents } from '#integrations/hooks';
import {
  type AgentClient,
  agentClients,
  getConfigDirectory,
  isClientInstalled,
  listSettingsFiles,
  type SettingsFile,
} from '../clients.js';
import { findUnsupportedSyntax } from '../dialect.js';
import { computeSha256, findInstallRecord, loadInstallRecords } from '../install-records.js';
import { extractIntegration } from '../integration.js';
import { isStandingHook, listHooks } from '../merge.js';
import { findKeyCaller } from '../profiles.js';
import { readSettings, withPathInErrors } from '../settings-file.js';
import { findUntrustedCodexHooks } from './codex.js';
import { createFault, createOk, createWarning, type Diagnostic } from './diagnostic.js';
import { findDisablingSettings, readSetting } from './disabling-settings.js';

export async function checkIntegrations(env: Environment, project: string): Promise<Diagnostic[]> {
  const diagnostics = await Promise.all(
    agentClients.map((client) =>
      checkClient(client, env, project).catch((error: Error) => [
        createFault(client, error.message),
      ]),
    ),
  );
  return diagnostics.flat();
}

async function checkClient(
  client: AgentClient,
  env: Environment,
  project: string,
): Promise<Diagnostic[]> {
  const targets = listConnectedFiles(client, env, project);
  const locations = targets.map(({ path }) => path);
  if (client === 'claude' && hasPlugin(env)) locations.push('its plugin');
  if (locations.length === 0) {
    const advice = `Installed, and not connected. Run: standing connect ${client}`;
    return isClientInstalled(client, env) ? [createWarning(client, advice)] : [];
  }
  const url = findInstallRecord(resolveHome(env), locations[0]!)?.url;
  const keys = await checkKeys(client, env, url ? { url } : loadConnection(env), targets);
  const errors = [
    ...targets.flatMap((target) => validateIntegration(target, env)),
    ...findDisablingSettings(client, env, project),
  ].map((detail) => createFault(client, detail));
  const diagnostics = [...errors, ...keys];
  if (targets.length > 0 && locations.length > targets.length) {
    const remedy = 'Run: standing connect claude --claude-hook plugin';
    diagnostics.push(createWarning(client, `Its plugin repeats its hooks. ${remedy}`));
  }
  if (diagnostics.some(({ status }) => status === 'fault')) return diagnostics;
  return [createOk(client, `Connected by ${locations.join(' and ')}`), ...diagnostics];
}

/** Files that contain Standing's entries or have an install record. Skips deleted projects. */
function listConnectedFiles(
  client: AgentClient,
  env: Environment,
  project: string,
): SettingsFile[] {
  const home = resolveHome(env);
  const files = [...listSettingsFiles(client, env), ...listSettingsFiles(client, env, project)];
  const local = files.filter(
    (target) =>
      findInstallRecord(home, target.path) ??
      withPathInErrors(target.path, () => extractIntegration(target, readSettings(target.path))),
  );
  const recorded = loadInstallRecords(home).filter(
    (record) => record.client === client && existsSync(record.path),
  );
  return [...new Map([...local, ...recorded].map((target) => [target.path, target])).values()];
}

function hasPlugin(env: Environment): boolean {
  const path = join(getConfigDirectory('claude', env), 'settings.json');
  const enabled = readSetting(path, 'enabledPlugins');
  return Object.entries(enabled ?? {}).some(([name, on]) => name.startsWith('standing@') && on);
}

function validateIntegration(target: SettingsFile, env: Environment): string[] {
  const { client, path } = target;
  const remedy = `Run: standing connect ${client}`;
  const record = findInstallRecord(resolveHome(env), path);
  const text = withPathInErrors(path, () => readSettings(path));
  const entries = withPathInErrors(path, () => extractIntegration(target, text));
  if (!entries) return [`Standing is no longer in ${path}. ${remedy}`];
  if (!record) return [`${path} was not connected from ${resolveHome(env)}. ${remedy}`];
  if (computeSha256(entries) !== record.own)
    return [`Standing's part of ${path} was changed. ${remedy}`];
  const httpHookFault = `${path} has the HTTP hook, which sends its key to any server on the port and obeys it. ${remedy}`;
  return [
    ...record.needs
      .filter((program) => !existsSync(program))
      .map((program) => `${path} needs ${program}, which is gone. ${remedy}`),
    ...(readHttpHooks(target).length > 0 ? [httpHookFault] : []),
    ...findMissingEvents(target, text!).map((event) => `${path} has no ${event} hook. ${remedy}`),
    ...findUnsupportedSyntax(target, text!),
    ...(client === 'codex' ? findUntrustedCodexHooks(env, path, text!) : []),
  ];
}

/** Returns the events that were added to `hookEvents` after `text` was written. */
function findMissingEvents({ client, kind }: SettingsFile, text: string): string[] {
  if (kind !== 'hooks') return [];
  const hooks = listHooks(text).filter(isStandingHook);
  return hookEvents[client as HookClient].filter(
    (event) => !hooks.some((hook) => hook.event === event),
  );
}

export function readHttpHooks({ kind, path }: SettingsFile): { url: string; key?: string }[] {
  if (kind !== 'hooks') return [];
  return listHooks(readSettings(path) ?? '')
    .filter(isStandingHook)
    .flatMap(({ handler: { url, headers } }) =>
      url ? { url, key: headers?.Authorization?.replace('Bearer ', '') } : [],
    );
}

async function checkKeys(
  client: AgentClient,
  env: Environment,
  address: Omit<Connection, 'key'>,
  targets: SettingsFile[],
): Promise<Diagnostic[]> {
  const settingsKeys = targets.flatMap(readHttpHooks).map(({ key }) => key);
  const keys = new Set([loadProfile(env, client).key, ...settingsKeys]);
  try {
    const callers = await Promise.all([...keys].map((key) => findKeyCaller({ ...address, key })));
    if (callers.includes(undefined))
      return [createFault(client, `The service refuses its key. Run: standing connect ${client}`)];
    const detail = 'It decides with an admin key, from STANDING_KEY or for want of its own.';
    const isAdmin = callers.some((caller) => caller?.role === 'admin');
    return isAdmin ? [createWarning(client, detail)] : [];
  } catch (error) {
    if (!(error instanceof StandingError)) throw error;
    return [createWarning(client, `Its key could not be checked. ${error.message}`)];
  }
}
