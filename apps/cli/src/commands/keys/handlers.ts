import { escapeInvisible } from '#common/text';
import type { KeyRequest, Role } from '#contract';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatKeys } from './format.js';

interface CreateOptions extends OutputOptions {
  name?: string;
  agent?: string;
  source?: string;
  reliability?: number;
  scope?: string[];
  task: boolean;
}

export const createKey = withService(async (client, role: Role, options: CreateOptions) => {
  const { name, agent: agent_id, source, reliability, scope: scopes } = options;
  if (role === 'agent' && agent_id === undefined) throw new Error('An agent key needs --agent.');
  const sets_task = options.task ? undefined : false;
  const request = { role, name, agent_id, source, reliability, scopes, sets_task };
  const reply = await client.createKey(request as KeyRequest);
  // Only the key goes to stdout, so that a script can capture it.
  if (!options.json) console.error(`Made the ${role} key ${reply.id}. It is shown only this once.`);
  printResult(options, reply, ({ key }) => key);
});

export const listKeys = withService(async (client, options: OutputOptions) =>
  printResult(options, await client.keys(), formatKeys),
);

export const revokeKey = withService(async (client, id: string, options: OutputOptions) => {
  const key = await client.revokeKey(id);
  printResult(options, key, () => escapeInvisible(`Revoked the key of ${key.name}.`));
});
