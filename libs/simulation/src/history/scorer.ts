import { setTimeout as sleep } from 'node:timers/promises';
import { sumBy } from '#common/statistics';
import { classifyCall, planDecision } from '#engine';
import { Guard } from '#guard';
import {
  type CallToJudge,
  type FailureCause,
  JevJudge,
  type JevSettings,
  type Questions,
} from '#jev';
import { getPolicyQuestions, initialGlobalState, initialState, type Judgment } from '#kernel';
import { ScoreCache } from '#simulation/replay';
import { computeJevCost } from '#contract/pricing';
import { type HistoryInput, readRecordedEvents, type RecordedCall } from './calls.js';

// Half of Jev's limits, leaving capacity for a live service with the same key.
const requestsPerSecond = 40;
const tokensPerSecond = 50_000;
const inFlightMax = 16;
// A long timeout: no agent is waiting, and a retry would be billed again.
const deadlineMs = 30_000;
const maxConsecutiveFailures = 20;
const charactersPerToken = 3.8;
const tokensPerRequest = 400;

export interface ScoringEstimate {
  requests: number;
  /** The number of calls with cached scores. */
  saved: number;
  tokens: number;
  dollars: number;
  minutes: number;
}

/** A call that is judged in parts has a `requestCount` above 1. */
type ScoreRequest = { key: string; call: CallToJudge; requestCount: number; tokens: number };
type RequestSize = Pick<ScoreRequest, 'requestCount' | 'tokens'>;

const getPacingSeconds = ({ requestCount, tokens }: RequestSize): number =>
  Math.max(requestCount / requestsPerSecond, tokens / tokensPerSecond);

/** Provides Jev's scores for a history. Only `fetchScores` sends requests. */
export class HistoryScorer {
  readonly jev: JevJudge;
  private readonly questions: Questions;
  private readonly failures = new Map<string, FailureCause>();

  constructor(
    private readonly history: HistoryInput,
    settings: JevSettings,
    private readonly cache: ScoreCache,
  ) {
    this.jev = new JevJudge({ ...settings, deadlineMs, inFlightMax });
    this.questions = getPolicyQuestions(history.policy);
  }

  async estimateCost(): Promise<ScoringEstimate> {
    const unsent = new Map<string, RequestSize>();
    let saved = 0;
    for await (const { key, requestCount, tokens } of this.generateRequests()) {
      if (this.cache.get(key)) saved++;
      else unsent.set(key, { requestCount, tokens });
    }
    const sizes = [...unsent.values()];
    const requests = sumBy(sizes, (size) => size.requestCount);
    const tokens = sumBy(sizes, (size) => size.tokens);
    const minutes = sumBy(sizes, getPacingSeconds) / 60;
    return { requests, saved, tokens, dollars: computeJevCost(tokens), minutes };
  }

  /** Sends each uncached request. Throws on `unauthorized` or after `maxConsecutiveFailures`. */
  async fetchScores(onProgress: (done: number) => void): Promise<void> {
    const sent = new Set<string>();
    const inFlight = new Set<Promise<void>>();
    let done = 0;
    let consecutiveFailures = 0;
    let fatalError: Error | undefined;
    const sendRequest = async ({ key, call, requestCount }: ScoreRequest): Promise<void> => {
      const answer = await this.jev.judge(call, this.questions);
      onProgress((done += requestCount));
      const isProviderFailure = answer.status === 'failed' && answer.cause !== 'too_long';
      consecutiveFailures = isProviderFailure ? consecutiveFailures + 1 : 0;
      if (answer.status === 'answered') return this.cache.set(key, answer);
      this.failures.set(key, answer.cause);
      if (answer.cause !== 'unauthorized' && consecutiveFailures < maxConsecutiveFailures) return;
      throw new Error(
        `Jev is not answering (${answer.cause}). The scores so far are saved: check TYPESAFE_API_KEY ` +
          'and STANDING_JEV_URL and run this again, or add --no-jev.',
      );
    };
    for await (const request of this.generateRequests()) {
      if (this.cache.get(request.key) || sent.has(request.key)) continue;
      if (inFlight.size >= inFlightMax) await Promise.race(inFlight);
      if (fatalError) break;
      sent.add(request.key);
      const pending: Promise<void> = sendRequest(request)
        .catch((error: Error) => void (fatalError ??= error))
        .finally(() => inFlight.delete(pending));
      inFlight.add(pending);
      await sleep(getPacingSeconds(request) * 1_000);
    }
    await Promise.all(inFlight);
    if (fatalError) throw fatalError;
  }

  /** Returns `off` for a call whose request was not sent, so that only the guard applies. */
  getJudgment(recorded: RecordedCall): Judgment {
    const request = this.buildRequest(recorded);
    if (!request) return { status: 'failed', cause: 'too_long' };
    const saved = this.cache.get(request.key);
    if (saved) return { status: 'answered', ...saved };
    const cause = this.failures.get(request.key);
    return cause ? { status: 'failed', cause } : { status: 'off' };
  }

  /** Assumes the initial agent state and no context, because both depend on the scores. */
  private async *generateRequests(): AsyncGenerator<ScoreRequest> {
    const context = { now: 0, policy: this.history.policy, globalState: initialGlobalState };
    const guard = new Guard(context.policy.guard);
    for await (const recorded of readRecordedEvents(this.history)) {
      if (recorded.type !== 'call') continue;
      const call = { ...recorded.call, guard: classifyCall(guard, recorded.call) };
      const { status } = planDecision(initialState.facts, call, context);
      const request = status === 'needs_judgment' && this.buildRequest(recorded);
      if (request) yield request;
    }
  }

  private buildRequest(recorded: RecordedCall): ScoreRequest | undefined {
    const call = recorded.getJudgeInput();
    const requests = this.jev.buildRequests(call, this.questions);
    if (!requests) return undefined;
    const key = ScoreCache.computeKey([this.jev.baseUrl, this.jev.model, ...requests]);
    const tokens = sumBy(
      requests,
      (request) =>
        Math.ceil(JSON.stringify(request).length / charactersPerToken) + tokensPerRequest,
    );
    return { key, call, requestCount: requests.length, tokens };
  }
}
