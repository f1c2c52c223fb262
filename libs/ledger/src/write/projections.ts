// Tables that a commit updates with the ledger, so that due work is found without a scan.
import { humanKind, type LedgerEvent } from '#kernel';
import type { PendingAppend } from './pending-append.js';

export type NoticeType =
  | 'suspended'
  | 'revoked'
  | 'restored'
  | 'reinstated'
  | 'review_waiting'
  | 'review_answered'
  | 'reliability_changed';

interface EventOrigin {
  root: string;
  agent_id: string;
  scope: string;
  at: number;
}

export class Projections {
  readonly holds = new Map<
    string,
    { root: string; id: string; about: string; expires_at: number }
  >();
  readonly endedHolds: string[] = [];
  /** By decision id. `expires_at` is null for a breach. */
  readonly reviews = new Map<string, EventOrigin & { id: string; expires_at: number | null }>();
  /** With `onlyAsk`, the review ends unless the call has become a breach. */
  readonly endedReviews: { id: string; onlyAsk: boolean }[] = [];
  readonly notices: (EventOrigin & { type: NoticeType; event_id: string; about: string })[] = [];
  readonly erased: string[] = [];
  /** Calls that were allowed only because of shadow mode. */
  readonly shadowStops: (EventOrigin & { id: string; verdict: string; reason: string })[] = [];

  constructor(appends: PendingAppend[]) {
    for (const append of appends) {
      for (const event of append.events) this.addEvent(append.root, event);
      if (append.state.facts !== append.base.state.facts) this.endClosedBreaches(append);
    }
  }

  get isEmpty(): boolean {
    const { endedHolds, endedReviews, notices, erased, shadowStops } = this;
    const lists = [endedHolds, endedReviews, notices, erased, shadowStops];
    return this.holds.size + this.reviews.size === 0 && lists.every(({ length }) => length === 0);
  }

  /** The parameters of `projectionsSql`, in order. */
  toValues(): unknown[] {
    const ended = this.endedReviews.filter(({ id }) => !this.reviews.has(id));
    return [
      JSON.stringify([...this.holds.values()]),
      this.endedHolds,
      JSON.stringify([...this.reviews.values()]),
      ended.map(({ id }) => id),
      ended.filter(({ onlyAsk }) => !onlyAsk).map(({ id }) => id),
      JSON.stringify(this.notices),
      this.erased,
      JSON.stringify(this.shadowStops),
    ];
  }

  private addEvent(root: string, event: LedgerEvent): void {
    const about = ('about' in event && event.about) || event.id;
    if (event.type === 'erasure') this.erased.push(about);
    for (const { id, admission, expires_at } of ('evidence' in event && event.evidence) || []) {
      if (admission === 'hold') this.holds.set(id, { root, id, about, expires_at });
    }
    for (const { id } of 'settled' in event ? event.settled : []) {
      if (!this.holds.delete(id)) this.endedHolds.push(id);
    }
    for (const { scope } of (event.type === 'reliability' && event.changes) || []) {
      const { id: event_id, agent_id, at } = event;
      this.notices.push({
        root,
        agent_id,
        scope,
        at,
        type: 'reliability_changed',
        event_id,
        about,
      });
    }
    if (!('scope' in event) || event.scope === undefined) return;
    const origin = { root, agent_id: event.agent_id, scope: event.scope, at: event.at };
    if (event.type === 'decision' && event.shadow && event.shadow.verdict !== 'allow') {
      const { verdict, reason } = event.shadow;
      this.shadowStops.push({ ...origin, id: event.id, verdict, reason });
    }
    const addNotice = (type: NoticeType, agent_id = event.agent_id): void =>
      void this.notices.push({ ...origin, agent_id, type, event_id: event.id, about });
    for (const { relation, agent_id, from, to } of event.transitions) {
      if (relation === 'authorization') addNotice(to === 'suspended' ? 'suspended' : 'restored');
      if (relation === 'delegation' && to === 'revoked') addNotice('revoked');
      if (relation === 'delegation' && from === 'revoked') addNotice('reinstated', agent_id);
    }

    const isBreach =
      'mark' in event && event.mark?.type === 'breach' && event.mark.kind !== humanKind;
    const until = 'review_until' in event ? event.review_until : undefined;
    if (isBreach || (until !== undefined && !this.reviews.has(about))) {
      this.reviews.set(about, { ...origin, id: about, expires_at: isBreach ? null : until! });
      addNotice('review_waiting');
    } else if (event.type === 'review' || (event.type === 'outcome' && event.answers)) {
      this.endReview(about, event.type === 'outcome');
      addNotice('review_answered');
    }
  }

  private endClosedBreaches({ base, state, events }: PendingAppend): void {
    const open = new Set(state.facts.breaches.map(({ id, about }) => about ?? id));
    const newBreaches = events.filter((event) => 'mark' in event && event.mark?.type === 'breach');
    for (const breach of [...base.state.facts.breaches, ...newBreaches]) {
      const id = ('about' in breach && breach.about) || breach.id;
      if (!open.has(id)) this.endReview(id, false);
    }
  }

  private endReview(id: string, onlyAsk: boolean): void {
    if (onlyAsk && this.reviews.get(id)?.expires_at === null) return;
    this.reviews.delete(id);
    this.endedReviews.push({ id, onlyAsk });
  }
}
