import type * as api from '#contract';
import { ApiResource } from './transport.js';

export class WebConsole extends ApiResource {
  /** Returns a single-use URL that signs in to the console with this client's key. */
  async link(): Promise<string> {
    const { token } = await this.transport.send<api.ConsoleLink>('POST', '/v1/console/links', {
      isIdempotent: true,
    });
    return `${this.transport.url}/#token=${token}`;
  }
}
