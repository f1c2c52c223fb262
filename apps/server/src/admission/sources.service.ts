import { Injectable } from '@nestjs/common';
import type { Page, SourcesQuery, SourceView } from '#contract';
import { getPolicyQuestions, matchesAny, type Policy, type TallyKey } from '#kernel';
import { type Caller, canAccessScope } from '../auth/caller.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { getConfiguredReliability } from './configured-reliability.js';
import type { Detector } from './sources.repository.js';
import { deduplicateTallies, SourcesRepository, toTallyId } from './sources.repository.js';
import { toSourceResponse } from './sources.responses.js';

@Injectable()
export class SourcesService {
  constructor(
    private readonly sources: SourcesRepository,
    private readonly ledger: LedgerService,
  ) {}

  async listSources(caller: Caller, query: SourcesQuery): Promise<Page<SourceView>> {
    const { source, cursor, limit } = query;
    const [configuration, labels, keys] = await Promise.all([
      this.ledger.reload(),
      this.sources.countLabels(caller.scopes),
      this.sources.listDetectors(),
    ]);
    const { policy, globalState } = configuration;
    const tallies = globalState.tallies.filter((tally) => isTallyVisible(caller, tally));
    const labelled = [...tallies, ...labels];
    const allSources = [...labelled, ...listUnlabelled(policy, keys, labelled)];
    const matching = allSources.filter((each) => source === undefined || each.source === source);
    const distinct = deduplicateTallies(matching).sort(compareSources);
    const labelsById = Map.groupBy(labels, toTallyId);
    const items = distinct.slice(cursor, cursor + limit).map((key) => {
      const detector = keys.find((each) => each.source === key.source);
      const reliability = getConfiguredReliability(policy, key.source, detector);
      return toSourceResponse(
        key,
        reliability,
        labelsById.get(toTallyId(key)) ?? [],
        configuration,
      );
    });
    return { items, next: distinct.length > cursor + limit ? String(cursor + limit) : null };
  }
}

/** Whether the tally applies in any of the caller's scopes. */
const isTallyVisible = (caller: Caller, { scopes = ['*'] }: TallyKey): boolean =>
  scopes.some((scope) => canAccessScope(caller, scope)) ||
  caller.scopes!.some((scope) => matchesAny(scope, scopes));

function listUnlabelled(policy: Policy, keys: Detector[], labelled: TallyKey[]): TallyKey[] {
  const general = labelled.filter(({ rule, scopes }) => !rule && !scopes);
  const guardKinds = policy.guard.enabled ? ['catastrophic', 'destructive'] : [];
  const builtIn = [
    ...Object.keys(getPolicyQuestions(policy)).map((kind) => ({ source: 'jev', kind })),
    ...guardKinds.map((kind) => ({ source: 'guard', kind })),
  ].filter(
    ({ source, kind }) => !general.some((each) => each.source === source && each.kind === kind),
  );
  const live = keys.filter((key) => key.is_live).map(({ source }) => ({ source, kind: '' }));
  return [...builtIn, ...live].map((each) => ({ ...each, model: '' }));
}

const compareSources = (one: TallyKey, other: TallyKey): number =>
  one.source.localeCompare(other.source) ||
  Number(!one.kind) - Number(!other.kind) ||
  toTallyId(one).localeCompare(toTallyId(other));
