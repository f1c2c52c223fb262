import { setTimeout } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { KeyRequest, KeysQuery, KeyView, NewKey, Page } from '#contract';
import { toPpm } from '#kernel';
import { LedgerWriter, newId } from '#ledger';
import { HttpError } from '../platform/http/http-error.js';
import { toPage } from '../platform/http/pagination.js';
import { Runtime } from '../platform/runtime.js';
import { keyCacheTtlMs } from './api-key-cache.repository.js';
import { type Caller, createUnboundCaller } from './caller.js';
import { KeyEntity } from './key.entity.js';
import { KeysRepository } from './keys.repository.js';
import { toKeyResponse } from './keys.responses.js';
import { generateSecret, hashSecret } from './secret.js';

// Allows for early timers and clock drift between machines.
const marginMs = 20;

const adminCaller = createUnboundCaller('admin', 'admin', true);

@Injectable()
export class KeysService {
  private readonly adminHash: string;

  constructor(
    private readonly runtime: Runtime,
    private readonly keys: KeysRepository,
    private readonly writer: LedgerWriter,
  ) {
    this.adminHash = hashSecret(runtime.adminKey);
  }

  findCaller(hash: string): Promise<Caller | undefined> {
    return hash === this.adminHash ? Promise.resolve(adminCaller) : this.keys.findCaller(hash);
  }

  async createKey(request: KeyRequest, by: Caller): Promise<NewKey> {
    const secret = generateSecret();
    const agent_id = request.role === 'agent' ? request.agent_id : null;
    const source = request.role === 'source' ? request.source : null;
    const key: KeyEntity = {
      id: newId(),
      hash: hashSecret(secret),
      name: request.name ?? agent_id ?? source ?? request.role,
      role: request.role,
      agent_id,
      source,
      reliability_ppm: request.role === 'source' ? toPpm(request.reliability) : null,
      scopes: ('scopes' in request && request.scopes) || null,
      sets_task: !('sets_task' in request && request.sets_task === false),
      created_at: new Date(),
      revoked_at: null,
    };
    await this.keys.insertKey(key);
    await this.writer.awaitReplication();
    this.runtime.log.info({ key_id: key.id, role: key.role, by: by.name }, 'key created');
    return { ...toKeyResponse(key), key: secret };
  }

  async listKeys(query: KeysQuery): Promise<Page<KeyView>> {
    return toPage(await this.keys.listKeys(query), query.limit, toKeyResponse);
  }

  /** Resolves only after every replica's cache entry for the key has expired. */
  async revokeKey(id: string, by: Caller): Promise<KeyView> {
    const key = await this.keys.revokeKey(id);
    await this.writer.awaitReplication();
    if (!key) throw new HttpError(404, `There is no key with the id ${id}.`);
    this.runtime.log.info({ key_id: id, by: by.name }, 'key revoked');
    await setTimeout(keyCacheTtlMs + marginMs);
    return toKeyResponse(key);
  }
}
