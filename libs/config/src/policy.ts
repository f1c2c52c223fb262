import { resolve } from 'node:path';
import { type Environment, loadEnvironment, expandTilde, resolveHome } from './home.js';

export const builtInPolicies = ['balanced', 'r2r'] as const;

export const findBuiltInPolicy = (name: string): string | undefined =>
  builtInPolicies.find((builtIn) => builtIn === name.toLowerCase());

/** `STANDING_POLICY`. A relative path in the home's `.env` is resolved against the home. */
export function getConfiguredPolicy(processEnv: Environment): string {
  const policy = expandTilde(loadEnvironment(processEnv).STANDING_POLICY ?? 'balanced');
  const isPathInHome = !processEnv.STANDING_POLICY && !findBuiltInPolicy(policy);
  return isPathInHome ? resolve(resolveHome(processEnv), policy) : policy;
}
