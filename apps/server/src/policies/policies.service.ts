import { Injectable } from '@nestjs/common';
import type * as api from '#contract';
import { formatPolicyLabel } from '#kernel';
import { decodePolicy, toPolicyCheckResponse } from '#policy';
import { listWindowDigests } from '#rules';
import { type Caller, toActor } from '../auth/caller.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { toPage } from '../platform/http/pagination.js';
import { PoliciesRepository, type StoredPolicy } from './policies.repository.js';
import { toPolicyResponse, toPolicySummary } from './policies.responses.js';
import { parsePolicySource } from './policy-source.js';

@Injectable()
export class PoliciesService {
  constructor(
    private readonly policies: PoliciesRepository,
    private readonly ledger: LedgerService,
  ) {}

  async listPolicies({ cursor, limit }: api.PoliciesQuery): Promise<api.Page<api.PolicySummary>> {
    const { digest } = (await this.ledger.reload()).policy;
    const rows = await this.policies.listPolicies(cursor, limit + 1);
    return toPage(rows, limit, (row) => toPolicySummary(row, digest));
  }

  async getPolicy(name: string): Promise<api.PolicyView> {
    const { digest } = (await this.ledger.reload()).policy;
    const stored = await this.requirePolicy(name === 'current' ? digest : name);
    return toPolicyResponse(stored, digest);
  }

  validatePolicy({ source }: api.PolicySource): api.PolicyCheck {
    return toPolicyCheckResponse(source);
  }

  async switchPolicy(caller: Caller, request: api.SwitchRequest): Promise<api.SwitchReply> {
    const { source, policy } = request;
    const {
      id: digest,
      label,
      document,
    } = await (source === undefined ? this.requirePolicy(policy!) : this.storePolicy(source));
    const windows = listWindowDigests(decodePolicy(document));
    const event = await this.ledger.changeGlobalState(({ policyDigest }) => {
      if (policyDigest === digest) return undefined;
      if ((request.replaces ?? policyDigest) !== policyDigest)
        throw new HttpError(409, 'replaces: another policy was put in force meanwhile.');
      return { type: 'policy', label, digest, windows, by: toActor(caller) };
    });
    return { label, digest, changed: event !== undefined };
  }

  private async storePolicy(source: string): Promise<StoredPolicy> {
    const policy = parsePolicySource(source);
    await this.policies.insertIfLabelFree(policy, source);
    const [stored] = await this.policies.findByName(policy.digest);
    if (stored) return stored;
    throw new HttpError(
      409,
      `source: ${formatPolicyLabel(policy)} already names other settings. Give this policy a new version.`,
    );
  }

  private async requirePolicy(name: string): Promise<StoredPolicy> {
    const found = await this.policies.findByName(name);
    if (found.length === 1) return found[0]!;
    if (found.length === 0)
      throw new HttpError(404, `No stored policy has the label or digest ${name}.`);
    const digests = found.map(({ id }) => id).join(', ');
    throw new HttpError(
      409,
      `${name} names several policies. Give one of their digests: ${digests}.`,
    );
  }
}
