import { escapeInvisible, truncateText } from '#common/text';
import type { Judge, RedactedCall, SessionContext } from '#engine';
import type { GuardClass, Judgment, Policy } from '#kernel';
import { getPolicyQuestions, getRootAgentId } from '#kernel';
import { JevClient, type JevHealth } from './client.js';
import { type Scores, scoreGrid } from './combine-scores.js';
import {
  classifyFailure,
  type FailureCause,
  JevFailure,
  TruncatedStateFailure,
} from './failure.js';
import { RateLimiter } from './rate-limiter.js';
import type { Answers, JevRequest, NoulAnswer } from '#contract/jev';
import { type PriorityRequest, PriorityCalculator } from './priority.js';
import { type JevSettings, resolveJevSettings } from './settings.js';
import { buildStateGrid, type CallToJudge, getPartCountMax, type StatePart } from './state.js';
import { type Questions, buildQuestionPrompts } from './prompts.js';

type JevResult =
  | {
      status: 'answered';
      model: string;
      scores: Scores;
      inputTokens: number | null;
      wording: string;
      latencyMs: number;
    }
  | { status: 'failed'; cause: FailureCause };

const urgencyByClass: Record<GuardClass, PriorityRequest['urgency']> = {
  catastrophic: 0,
  dangerous: 0,
  unknown: 1,
  routine: 2,
  read_only: 2,
};

// Laya's window of 512 tokens, less a question of about 150.
const layaStateCharsMax = 1_000;
const stateCharsMin = 400;
const shrinkFactor = 2 / 3;
// Laya answers 503 beyond 16 concurrent requests.
const partConcurrency = 8;
// Leaves room for checking whether a restriction was lifted.
const requestsPerPartMax = 3;

/** The requests of one judgment. */
interface Exchange {
  prompts: ReturnType<typeof buildQuestionPrompts>;
  priorityRequest: PriorityRequest | undefined;
  endsAtMs: number;
  responses: Answers[];
  /** The length of the shortest state that the provider found too long. */
  rejectedChars: number;
}

const toScores = ({ answers }: Answers): Scores =>
  Object.fromEntries(
    Object.entries(answers).map(([id, answer]) => [id, (answer as NoulAnswer).noul]),
  );

/** Asks Jev about one tool call: in one request, or in parts if the state exceeds the limit. */
export class JevJudge implements Judge {
  readonly baseUrl: string;
  readonly model: string;
  private readonly stateCharsMax: number;
  private readonly deadlineMs: number;
  /** Lowered once the provider has truncated a state, which identifies it as Laya. */
  private providerCharsMax = Infinity;
  private readonly client: JevClient;
  private readonly priorityCalculator = new PriorityCalculator();
  private readonly promptCache = new WeakMap<Questions, ReturnType<typeof buildQuestionPrompts>>();
  private readonly questionsByPolicy = new WeakMap<Policy, Questions>();
  readonly #apiKey: string;

  /** Throws on an invalid setting, so that start-up fails instead of every call. */
  constructor(settings: JevSettings, rateLimiter = new RateLimiter()) {
    const resolved = resolveJevSettings(settings);
    this.baseUrl = resolved.baseUrl;
    this.model = resolved.model;
    this.stateCharsMax = resolved.stateCharsMax;
    this.deadlineMs = resolved.deadlineMs;
    this.#apiKey = resolved.apiKey;
    this.client = new JevClient(resolved, rateLimiter);
  }

  async judgeCall(call: RedactedCall, session: SessionContext, policy: Policy): Promise<Judgment> {
    const result = await this.judge(
      { tool: call.tool, input: call.input, cwd: call.cwd, ...session },
      this.questionsByPolicy.getOrInsertComputed(policy, getPolicyQuestions),
      { agent: getRootAgentId(call.agent_id), urgency: urgencyByClass[call.guard.class] },
    );
    if (result.status === 'failed') return result;
    return {
      status: 'answered',
      model: escapeInvisible(truncateText(result.model, 100)),
      wording: result.wording,
      scores: result.scores,
      ...(result.inputTokens !== null && { input_tokens: result.inputTokens }),
      latency_ms: result.latencyMs,
    };
  }

  /** The first requests for `call` under the configured limit. Undefined if it is `too_long`. */
  buildRequests(call: CallToJudge, questions: Questions): JevRequest[] | undefined {
    const { nouls } = this.promptCache.getOrInsertComputed(questions, buildQuestionPrompts);
    const parts = buildStateGrid(call, this.stateCharsMax)?.flat();
    return parts?.map(({ state }) => ({ state, questions: nouls }) as JevRequest);
  }

  /** Never rejects. A request that cannot be built fails with the cause `refused`. */
  async judge(
    call: CallToJudge,
    questions: Questions,
    priorityRequest?: PriorityRequest,
  ): Promise<JevResult> {
    const startedAtMs = performance.now();
    const responses: Answers[] = [];
    try {
      const prompts = this.promptCache.getOrInsertComputed(questions, buildQuestionPrompts);
      const endsAtMs = startedAtMs + this.deadlineMs;
      const exchange = { prompts, priorityRequest, endsAtMs, responses, rejectedChars: Infinity };
      const scores = await this.scoreCall(call, exchange);
      const inputTokens = responses.reduce<number | null>(
        (sum, { usage }) => (usage.input_tokens === null ? sum : (sum ?? 0) + usage.input_tokens),
        null,
      );
      const latencyMs = Math.round(performance.now() - startedAtMs);
      const { model } = responses[0]!;
      return {
        status: 'answered',
        model,
        scores,
        inputTokens,
        wording: prompts.version,
        latencyMs,
      };
    } catch (error) {
      const cause = classifyFailure(error);
      const isPartial = responses.length > 0 && cause !== 'too_long';
      return { status: 'failed', cause: isPartial ? 'incomplete' : cause };
    }
  }

  getHealth(): JevHealth {
    return this.client.getHealth();
  }

  /** Providers count tokens, not characters, so a state that one rejects is split further. */
  private async scoreCall(call: CallToJudge, exchange: Exchange): Promise<Scores> {
    const shrunkChars = Math.floor(exchange.rejectedChars * shrinkFactor);
    const charsMax = Math.min(this.stateCharsMax, this.providerCharsMax, shrunkChars);
    const grid = shrunkChars >= stateCharsMin && buildStateGrid(call, charsMax);
    if (!grid) throw new JevFailure('too_long');
    let remainingRequests = getPartCountMax(charsMax) * requestsPerPartMax;
    try {
      return await scoreGrid(grid, charsMax, (parts) => {
        remainingRequests -= parts.length;
        if (remainingRequests < 0) throw new JevFailure('incomplete');
        return this.scoreParts(parts, exchange);
      });
    } catch (error) {
      if (classifyFailure(error) !== 'too_long') throw error;
      return this.scoreCall(call, exchange);
    }
  }

  /** Sends no further batch after a failure. */
  private async scoreParts(parts: StatePart[], exchange: Exchange): Promise<Scores[]> {
    const scores: Scores[] = [];
    for (let start = 0; start < parts.length; start += partConcurrency) {
      const batch = parts.slice(start, start + partConcurrency);
      const results = await Promise.allSettled(batch.map((part) => this.scorePart(part, exchange)));
      for (const result of results) {
        if (result.status === 'rejected') throw result.reason;
        scores.push(result.value);
      }
    }
    return scores;
  }

  private async scorePart({ state, json }: StatePart, exchange: Exchange): Promise<Scores> {
    const { prompts, priorityRequest, endsAtMs } = exchange;
    const priority = priorityRequest && this.priorityCalculator.computePriority(priorityRequest);
    try {
      const response = await this.client.ask(
        { state, questions: prompts.nouls } as JevRequest,
        { apiKey: this.#apiKey, priority, endsAtMs },
        `{"state":${json},"questions":${prompts.json}}`,
      );
      exchange.responses.push(response);
      return toScores(response);
    } catch (error) {
      if (error instanceof TruncatedStateFailure && json.length > layaStateCharsMax) {
        this.providerCharsMax = layaStateCharsMax;
      } else if (classifyFailure(error) === 'too_long') {
        exchange.rejectedChars = Math.min(exchange.rejectedChars, json.length);
      }
      throw error;
    }
  }
}
