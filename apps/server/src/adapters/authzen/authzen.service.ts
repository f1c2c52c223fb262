import { Injectable } from '@nestjs/common';
import { type Evaluation, type Evaluations, type EvaluationsRequest, limits } from '#contract';
import type { Caller } from '../../auth/caller.js';
import { EnforcementService } from '../../enforcement/enforcement.service.js';
import { HttpError } from '../../platform/http/http-error.js';
import { toDecideRequest } from './authzen-request.js';

const stopDecisions = {
  execute_all: undefined,
  deny_on_first_deny: false,
  permit_on_first_permit: true,
};

@Injectable()
export class AuthzenService {
  constructor(private readonly enforcement: EnforcementService) {}

  async evaluateCall(caller: Caller, body: unknown): Promise<Evaluation> {
    const { decision, ...context } = await this.enforcement.decide(caller, toDecideRequest(body));
    return { decision: decision === 'allow', context: { verdict: decision, ...context } };
  }

  /** Sequential, because one item's breach must affect the next item. */
  async evaluateBatch(caller: Caller, request: EvaluationsRequest): Promise<Evaluations> {
    const { evaluations: items, options, ...defaults } = request;
    if (!items?.length) return this.evaluateCall(caller, defaults);
    const bodies = items.map((item) => ({ ...defaults, ...item }));
    requireWithinBodyLimit(bodies);
    const evaluations: Evaluation[] = [];
    for (const body of bodies) {
      const evaluation = await this.evaluateCall(caller, body).catch(toFailedEvaluation);
      evaluations.push(evaluation);
      if (evaluation.decision === stopDecisions[options?.evaluations_semantic ?? 'execute_all'])
        break;
    }
    return { evaluations };
  }
}

/** Defaults are recorded with every item, so their size counts once per item. */
function requireWithinBodyLimit(bodies: object[]): void {
  let bytes = 0;
  const isOverLimit = (body: object): boolean =>
    (bytes += Buffer.byteLength(JSON.stringify(body))) > limits.bodyBytes;
  if (!bodies.some(isOverLimit)) return;
  throw new HttpError(400, 'evaluations: with their defaults, they are over the limit of 8 MiB.');
}

function toFailedEvaluation(error: unknown): Evaluation {
  if (!(error instanceof HttpError)) throw error;
  return { decision: false, context: { error: { status: error.status, message: error.message } } };
}
