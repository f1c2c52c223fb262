import { hostname, userInfo } from 'node:os';
import { loadConnection } from './connection.js';
import { type Environment, loadEnvironment, resolveHome, readHomeFile } from './home.js';

export const skipPromptChoices = ['none', 'read_only', 'routine'] as const;

/** What `standing connect` saves for one client. */
export interface Profile {
  agent_id: string;
  /** An API key that can decide, and cannot override. */
  key: string | undefined;
  /** The highest class for which an `allow` skips the client's permission prompt. */
  skip_prompts: (typeof skipPromptChoices)[number];
}

export const getProfileFileName = (client: string): string => `client-${client}.json`;

/** Stable across sessions, and unique per user and host. */
export const getDefaultAgentId = (client: string): string =>
  `${client}:${userInfo().username}@${hostname().split('.')[0]}`;

/** The identity of a client's hook or MCP server. The environment overrides the saved profile. */
export function loadProfile(processEnv: Environment, client: string): Profile {
  const env = loadEnvironment(processEnv);
  const text = readHomeFile(resolveHome(processEnv), getProfileFileName(client));
  const saved = JSON.parse(text ?? '{}') as Partial<Profile>;
  return {
    agent_id: env.STANDING_AGENT_ID ?? saved.agent_id ?? getDefaultAgentId(client),
    key: env.STANDING_KEY ?? saved.key ?? loadConnection(processEnv).key,
    skip_prompts: saved.skip_prompts ?? 'none',
  };
}
