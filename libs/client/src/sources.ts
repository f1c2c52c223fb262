import type { SourcesQuery, SourceView } from '#contract';
import { ApiResource } from './transport.js';

export class Sources extends ApiResource {
  list(query: Pick<SourcesQuery, 'source'> = {}): Promise<SourceView[]> {
    return this.transport.fetchAllPages('/v1/sources', query);
  }
}
