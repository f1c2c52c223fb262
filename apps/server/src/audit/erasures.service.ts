import { Injectable } from '@nestjs/common';
import type { ErasureReply, ErasureRequest } from '#contract';
import { type Caller, toActor } from '../auth/caller.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { SearchRepository } from './search.repository.js';

@Injectable()
export class ErasuresService {
  constructor(
    private readonly search: SearchRepository,
    private readonly ledger: LedgerService,
  ) {}

  /** Idempotent: an event has at most one erasure. The ledger commit deletes the text. */
  async eraseText(caller: Caller, request: ErasureRequest): Promise<ErasureReply> {
    const { event_id: about, reason } = request;
    const target = await this.search.findErasureTarget(about);
    if (!target)
      throw new HttpError(404, `No event has the id ${about}. Erasure does not reach archives.`);
    const { agent_id, text_digest } = target;
    if (text_digest === null) throw new HttpError(409, 'This event has no text to erase.');
    const text = createReasonPayload(reason);
    const { event } = await this.ledger.append({ agent_id, about, text }, (context, id) => {
      const history = context.getHistory(about);
      return (
        history.find((later) => later.type === 'erasure' && later.about === about) ??
        context.record({ type: 'erasure', id, agent_id, about, by: toActor(caller) }, text)
      );
    });
    return { id: event!.id, event_id: about };
  }
}
