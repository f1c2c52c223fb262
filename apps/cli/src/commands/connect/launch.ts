import { type Environment, loadEnvironment, resolveHome } from '#config';
import { resolvePackagePath } from '#config/installation';
import type { LaunchConfig, SavedProfile } from '#integrations/connect';
import { isClaudeFailClosed, loadSavedProfile } from '#integrations/connect';

/** A client started from a desktop launcher does not inherit this shell's variables. */
export function buildLaunchConfig(env: Environment): LaunchConfig {
  const variables: LaunchConfig['variables'] = {};
  if (resolveHome(env) !== resolveHome({})) variables.STANDING_HOME = resolveHome(env);
  for (const name of ['STANDING_URL', 'STANDING_HOST', 'STANDING_PORT']) {
    if (env[name]) variables[name] = env[name];
  }
  return {
    node: process.execPath,
    bin: resolvePackagePath('bin', 'standing.js'),
    script: resolvePackagePath('plugin', 'hooks', 'standing-hook.sh'),
    plugin: resolvePackagePath('dist', 'opencode-plugin.js'),
    variables,
  };
}

export function listUnsavedSettings(env: Environment): string[] {
  const saved = loadEnvironment({ STANDING_HOME: resolveHome(env) });
  if (loadEnvironment(env).STANDING_URL) return [];
  return ['STANDING_DATABASE_URL', 'STANDING_REDIS_URL', 'STANDING_POLICY'].filter(
    (name) => env[name] && env[name] !== saved[name],
  );
}

export type ClaudeHook = NonNullable<SavedProfile['claude_hook']>;

/** The HTTP hook cannot authenticate its server, so a saved 'http' is not reused. */
export function chooseClaudeHook(
  env: Environment,
  { project, claudeHook }: { project?: boolean; claudeHook?: ClaudeHook },
): ClaudeHook {
  const hook = claudeHook ?? loadSavedProfile(resolveHome(env), 'claude')?.claude_hook;
  if (claudeHook !== 'http') return hook === 'plugin' ? hook : 'command';
  const reason = project ? "a project's settings never hold a key" : findHttpUnsupportedReason(env);
  if (reason) throw new Error(`The HTTP hook cannot be used: ${reason}.`);
  return 'http';
}

function findHttpUnsupportedReason(env: Environment): string | undefined {
  const { STANDING_URL, STANDING_PORT, STANDING_KEY } = loadEnvironment(env);
  if (STANDING_URL) return 'it is for the local service, and STANDING_URL is set';
  if (STANDING_KEY) return 'it needs a key of its own, and STANDING_KEY is set';
  if (STANDING_PORT === '0') return 'with STANDING_PORT=0 the address changes at each start';
  if (!isClaudeFailClosed(env))
    return 'no "claude" on the PATH is new enough to block when it fails';
  return undefined;
}
