import type { KeyView } from '#contract';
import { fromPpm } from '#kernel';
import { KeyEntity } from './key.entity.js';

export function toKeyResponse(entity: KeyEntity): KeyView {
  const { hash, reliability_ppm, created_at, revoked_at, ...key } = entity;
  return {
    ...key,
    reliability: reliability_ppm === null ? null : fromPpm(reliability_ppm),
    created_at: created_at.toISOString(),
    revoked_at: revoked_at?.toISOString() ?? null,
  };
}
