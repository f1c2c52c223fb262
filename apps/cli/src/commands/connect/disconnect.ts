import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { StandingClient } from '#client';
import { getProfileFileName, loadConnection, resolveHome } from '#config';
import {
  type AgentClient,
  agentClients,
  clientTitles,
  listSettingsFiles,
  loadInstallRecords,
  loadSavedProfile,
  parseClientNames,
  planDisconnect,
  uninstallIntegration,
} from '#integrations/connect';
import { resolveProjectContext } from '#integrations/hooks';
import { printLines } from '../../output.js';
import { printChange, reportFailure } from './format.js';
import { formatShadowOffCommand, setShadow } from './shadow.js';

type Options = { project?: boolean; dryRun?: boolean };

const { env } = process;

export async function disconnectClients(
  names: string[],
  { project, dryRun }: Options,
): Promise<void> {
  const home = resolveHome(env);
  const projectDirectory = project ? resolveProjectContext(process.cwd()).workspace : undefined;
  let changed = false;
  for (const client of names.length > 0 ? parseClientNames(names) : agentClients) {
    try {
      for (const target of listSettingsFiles(client, env, projectDirectory)) {
        const change = (dryRun ? planDisconnect : uninstallIntegration)(home, target);
        if (change.from === change.to) continue;
        changed = true;
        if (dryRun) printChange(change);
        else printLines(`${clientTitles[client]}: took Standing out of ${target.path}`);
      }
      if (!dryRun) await removeProfile(home, client);
    } catch (error) {
      reportFailure(`${clientTitles[client]} is not disconnected. ${(error as Error).message}`);
    }
  }
  if (dryRun || !changed) printLines('No settings were changed.');
}

/** Deletes the profile, revokes its keys and ends shadow mode, once no settings file uses them. */
async function removeProfile(home: string, client: AgentClient): Promise<void> {
  const title = clientTitles[client];
  const remaining = loadInstallRecords(home).filter((record) => record.client === client);
  for (const { path } of remaining) printLines(`${title} is still connected in ${path}`);
  if (remaining.length > 0) return;
  const profile = loadSavedProfile(home, client);
  const keyIds = Object.values(profile?.made ?? {});
  rmSync(join(home, getProfileFileName(client)), { force: true });
  // No created keys means that `connect` had no admin key, so it did not enable shadow mode.
  if (!profile || keyIds.length === 0) return;
  try {
    if (await setShadow(profile.agent_id, false)) printLines(`${title}: ended its shadow mode.`);
  } catch {
    const command = formatShadowOffCommand(profile.agent_id);
    printLines(`${title}: if it was in shadow mode, it still is.`, `  ${command}`);
  }
  try {
    const service = new StandingClient(loadConnection(env));
    await Promise.all(keyIds.map((id) => service.revokeKey(id)));
    printLines(`${title}: revoked its keys.`);
  } catch (error) {
    printLines(`${title}: its keys are deleted here, but not revoked. ${(error as Error).message}`);
    for (const id of keyIds) printLines(`  standing keys revoke ${id}`);
  }
}
