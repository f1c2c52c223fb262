import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../auth/caller.js';

export interface DecideHandler {
  /** Runs for every request, so it must be cheap. */
  canHandle(body: object): boolean;
  decide(caller: Caller, body: object, headers: IncomingHttpHeaders): Promise<object>;
}

/** Lets another module handle a second body format on `/v1/decide`. */
@Injectable()
export class DecideHandlerRegistry {
  handler: DecideHandler | undefined;

  findHandler(body: unknown): DecideHandler | undefined {
    const isObject = typeof body === 'object' && body !== null;
    return isObject && this.handler?.canHandle(body) ? this.handler : undefined;
  }
}
