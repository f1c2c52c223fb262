import { Injectable, type PipeTransform } from '@nestjs/common';
import { HttpError } from '../platform/http/http-error.js';
import { NamesRepository } from './names.repository.js';

interface Names {
  agent_id?: string | null;
  scope?: string | null;
}

/**
 * Rejects a pattern in an `agent_id` or `scope` that is compared literally, where it would match
 * nothing. A name that a call has used is accepted, or an agent could avoid overrides with a `*`.
 */
@Injectable()
export class LiteralNamesPipe implements PipeTransform {
  constructor(private readonly names: NamesRepository) {}

  async transform(request: Names): Promise<Names> {
    await this.rejectPatterns(request);
    return request;
  }

  async rejectPatterns({ agent_id, scope }: Names): Promise<void> {
    if (agent_id?.includes('*') && !(await this.names.hasCallByAgent(agent_id))) {
      throw new HttpError(
        400,
        'agent_id: must be one agent, not a pattern. It includes its sub-agents.',
      );
    }
    if (scope?.includes('*') && !(await this.names.hasCallInScope(scope)))
      throw new HttpError(400, 'scope: must be one scope, not a pattern.');
  }
}

/** For a request whose `scope` is a pattern. */
@Injectable()
export class LiteralAgentIdPipe implements PipeTransform {
  constructor(private readonly literalNames: LiteralNamesPipe) {}

  async transform(request: Names): Promise<Names> {
    await this.literalNames.rejectPatterns({ agent_id: request.agent_id });
    return request;
  }
}
