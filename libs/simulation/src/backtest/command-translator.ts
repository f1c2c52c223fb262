import { buildCallCommand, planDecision } from '#engine';
import {
  type CallCommand,
  computeDefaultExpiry,
  type DecisionContext,
  type DecisionEvent,
  type EvidenceBody,
  type Facts,
  type Finding,
  getPolicyQuestions,
  type Judgment,
  type LedgerEvent,
  type Policy,
  type ReasonCode,
  type WithEventId,
} from '#kernel';

/** Scores that the new policy needs for a call and that the ledger does not contain. */
export interface MissingScores {
  unscored: boolean;
  lacking: string[];
}

const noneMissing: MissingScores = { unscored: false, lacking: [] };
const allMissing: MissingScores = { unscored: true, lacking: [] };
const emptyJudgment: Judgment = { status: 'answered', model: '', wording: '', scores: {} };
const stateDenialReasons: ReasonCode[] = ['revoked', 'outside_limits', 'authorization_suspended'];

/** Translates events recorded under `recorded` into kernel commands for `policy`. */
export class CommandTranslator {
  private readonly questions: string[];
  /** The questions whose text is the same in both policies. */
  private readonly unchangedQuestions: string[];

  constructor(
    readonly recorded: Policy,
    private readonly policy: Policy,
  ) {
    const [before, after] = [getPolicyQuestions(recorded), getPolicyQuestions(policy)];
    this.questions = Object.keys(after);
    this.unchangedQuestions = this.questions.filter((kind) => before[kind] === after[kind]);
  }

  translateCall(
    event: DecisionEvent,
    facts: Facts,
    context: DecisionContext,
  ): [WithEventId<CallCommand>, MissingScores] {
    const { id, agent_id, session_id, scope, tool, attended, guard, judgment } = event;
    const getDigest = (): string | undefined => event.digest;
    const report = this.policy.context.enabled ? event.context : undefined;
    const call = {
      id,
      agent_id,
      session_id,
      scope,
      tool,
      attended,
      guard,
      principal: event.principal,
      context: report,
      ruleMatches: event.rule_matches,
      supersedes: event.supersedes,
      digest: getDigest,
    };
    const plan = planDecision(facts, call, context);
    // Jev was called before a concurrent denial took effect, so its scores were recorded.
    const wasJudgedBeforeDenial =
      judgment.status === 'answered' &&
      this.recorded.jev.skip_refused &&
      stateDenialReasons.includes(event.reason);
    const [replayed, missingScores] =
      plan.status === 'ready' && !(wasJudgedBeforeDenial && plan.judgment.status === 'skipped')
        ? [plan.judgment, noneMissing]
        : this.translateJudgment(judgment);
    const command = buildCallCommand(call, replayed);
    const [cause] = event.causes;
    const isContextCause = event.context?.findings?.some((finding) => finding.cause === cause);
    if (event.reason === 'flagged' && !isContextCause) command.flaggedAttempt = cause;
    return [command, missingScores];
  }

  translateFinding({ at, evidence: [stored] }: LedgerEvent<EvidenceBody>): Finding {
    const { source, kind, confidence_ppm, expires_at } = stored;
    const { sources } = this.policy;
    const hadDefaultExpiry = expires_at === computeDefaultExpiry(at, this.recorded);
    return {
      source,
      kind,
      confidence_ppm,
      reliability_ppm: Object.hasOwn(sources, source)
        ? sources[source]!
        : (stored.configured_ppm ?? stored.reliability_ppm),
      expires_at: hadDefaultExpiry ? computeDefaultExpiry(at, this.policy) : expires_at,
    };
  }

  private translateJudgment(stored: Judgment): [Judgment, MissingScores] {
    // The kernel would treat `skipped` as an outage, and return `ask` for every such call.
    if (stored.status === 'skipped') return [emptyJudgment, allMissing];
    if (stored.status !== 'answered') return [stored, allMissing];
    const scores: Record<string, number> = {};
    for (const kind in stored.scores) {
      if (this.unchangedQuestions.includes(kind)) scores[kind] = stored.scores[kind]!;
    }
    const lacking = this.questions.filter((kind) => !Object.hasOwn(scores, kind));
    const missingScores = { unscored: false, lacking };
    return [{ ...stored, scores }, missingScores];
  }
}
