import { escapeLines } from '../../output.js';

export interface RestoreResult {
  home: string;
  set_aside: string | null;
  /** Whether the home's admin key was kept although the backup has another. */
  kept_admin_key: boolean;
  /** What was revoked or suspended after the backup. Null if the home had no database. */
  reapplied: {
    keys: { id: string; name: string }[];
    agents: { action: 'revoke' | 'suspend'; agent_id: string; scope: string }[];
  } | null;
}

export const formatRestoreResult = (result: RestoreResult): string =>
  escapeLines([
    `Restored into ${result.home}.`,
    ...(result.set_aside ? [`What was there before is in ${result.set_aside}.`] : []),
    ...(result.kept_admin_key ? ["The home's admin.key is kept: the backup's is not valid."] : []),
    ...listReapplied(result),
    'Limits, delegations, grants, erasures and the policy are as they were in the backup.',
    'Run "standing start", then "standing audit verify".',
  ]);

function listReapplied({ reapplied }: RestoreResult): string[] {
  if (!reapplied) {
    return [
      'The home had no database, so keys and agents that were revoked or suspended after the backup are valid again.',
      'Check "standing keys" and "standing agents", and revoke them again.',
    ];
  }
  return [
    ...reapplied.keys.map(({ id, name }) => `The key ${name} (${id}) stays revoked.`),
    ...reapplied.agents.map(({ action, agent_id, scope }) =>
      action === 'revoke'
        ? `${agent_id} stays revoked.`
        : `${agent_id} stays suspended in ${scope}.`,
    ),
  ];
}
