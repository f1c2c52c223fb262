import type { ContextMatch, DecisionEvent, LedgerEvent } from '#kernel';

/** Tracks the recorded stops that the replayed policy lifts. Repeating such a call is no finding. */
export class LiftedStops {
  private readonly decisionIds = new Set<string>();

  trackEvent(stored: LedgerEvent, replayed: LedgerEvent | undefined): void {
    if (stored.type === 'decision' && replayed?.type === 'decision') {
      const isLifted =
        stored.verdict !== 'allow' && ![stored.verdict, 'deny'].includes(replayed.verdict);
      if (isLifted) this.decisionIds.add(stored.id);
    } else if (stored.type === 'review' && stored.verdict !== 'approve') {
      // A reviewer's rejection applies under every policy.
      this.decisionIds.delete(stored.about);
    }
  }

  /** Returns `event` without the context's matches against a lifted stop. */
  omitMatches(event: DecisionEvent): DecisionEvent {
    if (!event.context || this.decisionIds.size === 0) return event;
    const isCurrent = ({ rule, cause }: ContextMatch): boolean =>
      !(rule.startsWith('refusal.') && cause !== undefined && this.decisionIds.has(cause));
    const { findings = [], stops = [], ...context } = event.context;
    const [currentFindings, currentStops] = [findings.filter(isCurrent), stops.filter(isCurrent)];
    return {
      ...event,
      causes: event.causes.filter(
        (id) => !findings.some((finding) => finding.cause === id && !isCurrent(finding)),
      ),
      context: {
        ...context,
        ...(currentFindings.length > 0 && { findings: currentFindings }),
        ...(currentStops.length > 0 && { stops: currentStops }),
      },
    };
  }
}
