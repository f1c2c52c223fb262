import { join } from 'node:path';
import { StandingClient, StandingError } from '#client';
import type { Connection, Profile } from '#config';
import { getProfileFileName, readHomeFile, writeHomeFile } from '#config';
import type { Status } from '#contract';
import { type AgentClient, clientTitles } from './clients.js';
import { withPathInErrors } from './settings-file.js';

export interface SavedProfile extends Profile {
  /** Stored in a settings file that the agent can read, so it has `sets_task: false`. */
  http_key?: string;
  /** Maps each key that `connect` created to its id. Excludes keys that the user supplied. */
  made: Record<string, string>;
  /** The user's consent to Jev, if answered. */
  jev?: boolean;
  claude_hook?: 'command' | 'http' | 'plugin';
}

export const loadSavedProfile = (home: string, client: AgentClient): SavedProfile | undefined =>
  withPathInErrors(join(home, getProfileFileName(client)), () => {
    const text = readHomeFile(home, getProfileFileName(client));
    return text ? { made: {}, ...(JSON.parse(text) as Profile) } : undefined;
  });

export const saveProfile = (home: string, client: AgentClient, profile: SavedProfile): void =>
  writeHomeFile(home, getProfileFileName(client), JSON.stringify(profile, null, 2));

/** Returns undefined if the service rejects the key of `connection` with 401. */
export async function findKeyCaller(connection: Connection): Promise<Status['caller'] | undefined> {
  try {
    return (await new StandingClient(connection).status()).caller;
  } catch (error) {
    if (error instanceof StandingError && error.status === 401) return undefined;
    throw error;
  }
}

/** Creates the missing keys of `profile`, and revokes those that they replace. */
export async function ensureProfileKeys(
  admin: Connection,
  client: AgentClient,
  profile: SavedProfile,
  needsHttpKey: boolean,
): Promise<SavedProfile> {
  const service = new StandingClient(admin);
  const { agent_id } = profile;
  const made: SavedProfile['made'] = {};
  const ensureKey = async (
    existingKey: string | undefined,
    name: string,
    sets_task: boolean,
  ): Promise<string> => {
    const id = existingKey && profile.made[existingKey];
    if (
      existingKey &&
      id &&
      (await findKeyCaller({ ...admin, key: existingKey }))?.agent_id === agent_id
    ) {
      made[existingKey] = id;
      return existingKey;
    }
    const created = await service.createKey({ role: 'agent', agent_id, name, sets_task });
    made[created.key] = created.id;
    return created.key;
  };
  const key = await ensureKey(profile.key, clientTitles[client], true);
  const http_key = needsHttpKey
    ? await ensureKey(profile.http_key, `${clientTitles[client]} (HTTP hook)`, false)
    : undefined;
  for (const [oldKey, id] of Object.entries(profile.made)) {
    if (made[oldKey]) continue;
    // A key that the service does not know needs no revocation.
    await service.revokeKey(id).catch((error: StandingError) => {
      if (error.status !== 404) throw error;
    });
  }
  return { ...profile, key, http_key, made };
}
