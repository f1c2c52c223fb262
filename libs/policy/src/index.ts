import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { isJsonObject } from '#common/json';
import type { PolicyCheck } from '#contract';
import { builtInRules } from '#guard';
import { resolvePackagePath } from '#config/installation';
import { type GuardSettings, type Policy, formatPolicyLabel } from '#kernel';
import { compilePolicyRules } from '#rules';
import { checkRules } from './check-rules.js';
import { policySchema } from './schema.js';
import { parseSettingsFile } from './settings-file.js';
import { builtInPolicies, findBuiltInPolicy } from '#config';
import { YamlFile } from '#config/yaml-file';
import { encodePolicy, type PolicyDocument } from './stored-policy.js';

export { parseProjectFile, projectFileSchema } from './project-file.js';
export { createKeyword } from './rule-settings.js';
export { policySchema } from './schema.js';
export { decodePolicy, encodePolicy, type PolicyDocument } from './stored-policy.js';

const header = z.looseObject({
  extends: z.string().toLowerCase().pipe(z.enum(builtInPolicies)).optional(),
  // Not inherited, so that a modified policy is never recorded under a built-in name.
  name: z.string('every policy needs a name of its own'),
});

const getBuiltInPolicyPath = (name: string): string =>
  resolvePackagePath('policies', `${name}.yaml`);

/** Reads a built-in policy by name, or a YAML file by path. */
export function readPolicy(nameOrPath: string): [text: string, path: string] {
  const builtInName = findBuiltInPolicy(nameOrPath);
  const path = builtInName ? getBuiltInPolicyPath(builtInName) : nameOrPath;
  return [readPolicyFile(path), path];
}

export const loadPolicy = (nameOrPath: string): Policy => parsePolicy(...readPolicy(nameOrPath));

export function parsePolicy(text: string, fileName: string): Policy {
  const file = parseSettingsFile(fileName, text);
  const { extends: baseName, ...overrides } = file.validate(header);
  const base =
    baseName && new YamlFile(baseName, readPolicyFile(getBuiltInPolicyPath(baseName))).value;
  const policy = file.validate(policySchema, mergeSettings(base, overrides));
  checkGuardRuleIds(policy.guard, file);
  const withDigest = { ...policy, digest: computePolicyDigest(encodePolicy(policy)) };
  checkRules(compilePolicyRules(withDigest), file);
  return withDigest;
}

/** 128 bits, since `policy_digest` is the only proof of which settings decided an event. */
export const computePolicyDigest = (document: PolicyDocument): string =>
  hash('sha256', JSON.stringify({ ...document, digest: undefined })).slice(0, 32);

/** Returns the policy or its validation errors. An error of the whole file is on line 1. */
export function checkPolicy(text: string): { policy?: Policy; faults: PolicyCheck['faults'] } {
  try {
    return { policy: parsePolicy(text, 'policy'), faults: [] };
  } catch (error) {
    const faults = (error as Error).message.split(/\n(?=policy:\d+: )/).map((fault) => {
      const [prefix = '', line = 1] = /^policy(?::(\d+))?: /.exec(fault) ?? [];
      return { line: Number(line), message: fault.slice(prefix.length) };
    });
    return { faults: faults.sort((left, right) => left.line - right.line) };
  }
}

export function toPolicyCheckResponse(text: string): PolicyCheck {
  const { policy, faults } = checkPolicy(text);
  return policy
    ? { valid: true, label: formatPolicyLabel(policy), digest: policy.digest, faults }
    : { valid: false, label: null, digest: null, faults };
}

/** Whether `source`, which an earlier release loaded, is what this release loads as `policy`. */
export function isEarlierVersion(source: string, policy: Policy): boolean {
  const reloaded = checkPolicy(source).policy;
  if (!reloaded) return false;
  if (reloaded.digest === policy.digest) return true;
  const isBuiltIn =
    findBuiltInPolicy(policy.name) !== undefined &&
    loadPolicy(policy.name).digest === policy.digest;
  return isBuiltIn && reloaded.name === policy.name && reloaded.version < policy.version;
}

function checkGuardRuleIds({ rules, reclass }: GuardSettings, file: YamlFile): void {
  const customIds = rules.map(({ id }) => id);
  const duplicates = customIds.flatMap((id, index) =>
    builtInRules.has(id) || customIds.indexOf(id) < index
      ? file.formatError(['guard', 'rules', index, 'id'], 'another rule has this id')
      : [],
  );
  const missing = Object.keys(reclass)
    .filter((id) => !builtInRules.has(id) && !customIds.includes(id))
    .map((id) =>
      file.formatError(['guard', 'reclass', id], 'no such rule: see standing guard --rules'),
    );
  const errors = [...duplicates, ...missing];
  if (errors.length > 0) throw new Error(errors.join('\n'));
}

function readPolicyFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (cause) {
    const hint = `Give a YAML file, or one of ${builtInPolicies.join(', ')}.`;
    throw new Error(`Cannot read the policy: ${(cause as Error).message}. ${hint}`, { cause });
  }
}

/** Mappings merge by key. A list or a scalar replaces the value in `base`. */
function mergeSettings(base: unknown, overrides: unknown): unknown {
  if (!isJsonObject(base) || !isJsonObject(overrides)) return overrides;
  const changes = Object.entries(overrides).map(([key, value]) => [
    key,
    mergeSettings(base[key], value),
  ]);
  return { ...base, ...Object.fromEntries(changes) };
}
