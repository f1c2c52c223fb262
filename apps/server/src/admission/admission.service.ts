import { Injectable, type OnModuleInit } from '@nestjs/common';
import { defaultScope, type EvidenceReply, type EvidenceRequest, limits } from '#contract';
import { createSaltedPayload, findIdempotentEvent, type WriteContext } from '#engine';
import type { DecisionHistory, EvidenceBody, Finding, LedgerEvent } from '#kernel';
import { buildDecisionHistory, computeDefaultExpiry, getRootAgentId, toPpm } from '#kernel';
import { redactText } from '#redaction';
import { type Caller, requireScope } from '../auth/caller.js';
import { JobsRepository } from '../jobs/jobs.repository.js';
import { JobsService } from '../jobs/jobs.service.js';
import { DecisionsRepository } from '../ledger/decisions.repository.js';
import { DigestsService } from '../ledger/digests.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { getConfiguredReliability } from './configured-reliability.js';

/** An admin key's evidence has the guard's reliability, unless the policy sets `sources.admin`. */
const getSource = (caller: Caller): string => caller.source ?? 'admin';

@Injectable()
export class AdmissionService implements OnModuleInit {
  constructor(
    private readonly ledger: LedgerService,
    private readonly decisions: DecisionsRepository,
    private readonly digests: DigestsService,
    private readonly jobs: JobsService,
    private readonly dueWork: JobsRepository,
  ) {}

  onModuleInit(): void {
    this.jobs.registerHandler('expire', async (root) => {
      const ids = new Set((await this.dueWork.findDueHolds(root)).map(({ about }) => about));
      await Promise.all([...ids].map((about) => this.expireHolds(root, about)));
    });
  }

  async admitEvidence(caller: Caller, request: EvidenceRequest): Promise<EvidenceReply> {
    const { decision_id, evidence_id, note } = request;
    const root = getRootAgentId(request.agent_id);
    // Evidence may precede an agent's first call.
    if (caller.scopes && !decision_id && (await this.decisions.hasCalledIn(root, null)))
      await this.decisions.requireAgentInScopes(caller, root);
    const retry = evidence_id
      ? this.digests.buildRetry(['evidence', root, getSource(caller), evidence_id], request)
      : undefined;
    const text = note ? createSaltedPayload({ note: redactText(note) }) : undefined;
    const about = decision_id ?? undefined;
    const options = { agent_id: root, about, idempotencyKey: retry?.key, text };
    const { event } = await this.ledger.append(options, (context, id) => {
      const call = about ? requireDecision(context, about, root) : undefined;
      const scope = call?.decision?.scope ?? request.scope ?? defaultScope;
      requireScope(caller, scope);
      const finding = buildFinding(caller, request, context);
      const agent_id = call?.decision?.agent_id ?? request.agent_id;
      const command = { type: 'evidence', id, agent_id, scope, retry, finding, call } as const;
      return findIdempotentEvent(context, retry, 'evidence_id') ?? context.record(command, text);
    });
    const [evidence] = (event as LedgerEvent<EvidenceBody>).evidence;
    return { id: evidence.id, admission: evidence.admission, reason: evidence.reason };
  }

  /** Ends the expired Holds on the decision or evidence with the id `about`. */
  private async expireHolds(root: string, about: string): Promise<void> {
    await this.ledger.append({ agent_id: root, about }, (context, id) => {
      const events = context.getHistory(about);
      const agent_id = events[0]?.agent_id ?? root;
      const history = buildDecisionHistory(events);
      return context.record({ type: 'expire_holds', id, agent_id, about, history });
    });
  }
}

function buildFinding(caller: Caller, request: EvidenceRequest, context: WriteContext): Finding {
  const { now, policy } = context;
  const { kind, confidence, expires_at } = request;
  const source = getSource(caller);
  return {
    source,
    kind,
    confidence_ppm: toPpm(confidence),
    reliability_ppm: getConfiguredReliability(policy, source, caller),
    expires_at: expires_at ? Date.parse(expires_at) : computeDefaultExpiry(now, policy),
  };
}

function requireDecision(context: WriteContext, id: string, root: string): DecisionHistory {
  const call = buildDecisionHistory(context.getHistory(id));
  if (!call.decision) throw new HttpError(404, `decision_id: ${root} has no decision ${id}.`);
  const limit = limits.evidencePerCall;
  if (call.evidence.length < limit) return call;
  throw new HttpError(409, `decision_id: a call takes up to ${limit} pieces of evidence.`);
}
