import type { KeyView } from '#contract';
import { formatList } from '../../output.js';

export function formatKeys(keys: KeyView[]): string {
  if (keys.length === 0)
    return 'There is no key but the admin key. Make one with "standing keys create".';
  return formatList(keys, ['ID', 'NAME', 'ROLE', 'FOR', 'SCOPES', 'STATE'], (key) => [
    key.id,
    key.name,
    key.role,
    key.agent_id ?? (key.source === null ? '-' : `${key.source} (${key.reliability})`),
    key.scopes?.join(', ') ?? 'all',
    key.revoked_at ? 'revoked' : 'active',
  ]);
}
