import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { StandingClient } from '#client';
import { createTempDirectory } from '../../support/processes.js';

export const buildPolicyText = (name, settings = '') =>
  `extends: balanced\nname: ${name}\nversion: 1\n${settings}`;

export function writePolicyFile(text) {
  const path = join(createTempDirectory(), 'policy.yaml');
  writeFileSync(path, text);
  return path;
}

export const createPoliciesClient = ({ url, adminKey }, key = adminKey) =>
  new StandingClient({ url, key }).policies;

export const buildBashCall = (command, fields) => ({
  tool: 'Bash',
  input: { command },
  cwd: '/srv/shop',
  ...fields,
});
