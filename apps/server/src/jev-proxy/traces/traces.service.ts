import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { escapeInvisible, truncateText } from '#common/text';
import * as api from '#contract';
import type { Answer } from '#contract/jev';
import { createSaltedPayload } from '#engine';
import { redactRequest } from '#jev';
import type { NoteBody } from '#kernel';
import { redactJson, redactText } from '#redaction';
import { type Caller, toActor } from '../../auth/caller.js';
import { LedgerService } from '../../ledger/ledger.service.js';
import { HttpError } from '../../platform/http/http-error.js';
import { getFallbackScope } from '../access.js';
import { scoreLabel, toPrediction } from './label-scoring.js';
import type { Trace, TraceData, TraceEvent, TraceText } from './trace.js';
import { chainPrefix } from './trace.js';
import { TracesRepository } from './traces.repository.js';
import {
  parseTraceText,
  previewLength,
  type StoredEvent,
  toTraceResponse,
  toTraceSummary,
} from './traces.responses.js';

type Note = Omit<NoteBody, 'type'>;

const chainCount = 64;

const sanitizeName = (text: string): string =>
  escapeInvisible(truncateText(text, api.limits.idCharacters));

function findSoleAnswer({ answers = {} }: Pick<Trace, 'answers'>): Answer | undefined {
  const all = Object.values(answers);
  return all.length === 1 ? all[0] : undefined;
}

function buildTraceData(caller: Caller, trace: Trace): TraceData {
  const { model = null, usage } = trace;
  const predictions = Object.values(trace.answers ?? {}).map(toPrediction);
  const [leastConfident] = predictions.sort((one, other) => one.confidence - other.confidence);
  return {
    caller: caller.name,
    task: sanitizeName(trace.task),
    action: trace.action,
    confidence: trace.confidence ?? leastConfident?.confidence ?? null,
    raw_score: trace.raw_score ?? leastConfident?.raw_score ?? null,
    latency_ms: Math.round(trace.latency_ms * 100) / 100,
    provider: trace.provider ?? 'jev',
    model: model && sanitizeName(model),
    origin: trace.cached ? 'cache' : trace.merged ? 'merged' : usage ? 'upstream' : 'local',
    input_tokens: usage?.input_tokens ?? null,
    output_tokens: usage?.output_tokens ?? null,
  };
}

function buildTraceText(trace: Trace): TraceText {
  const { input = '', reason, context, client_id, questions, answers } = trace;
  const soleAnswer = findSoleAnswer(trace);
  const value = trace.value ?? (soleAnswer && toPrediction(soleAnswer).value);
  const inputText = typeof input === 'string' ? input : JSON.stringify(input);
  const input_preview = truncateText(inputText, previewLength);
  return { input_preview, input, value, reason, context, client_id, questions, answers };
}

@Injectable()
export class TracesService {
  // A random chain per replica, because writers of one chain force each other's commits to retry.
  private readonly chain = `${chainPrefix}${randomInt(chainCount)}`;

  constructor(
    private readonly ledger: LedgerService,
    private readonly traces: TracesRepository,
  ) {}

  /** Redacts and commits the trace, and returns its id. */
  recordTrace(caller: Caller, { questions, answers, usage, ...fields }: Trace): Promise<string> {
    return this.recordRedacted(caller, {
      ...redactJson(fields),
      // `answers` is not redacted: its labels were checked before the request, and the value of a
      // `password` label is a probability.
      questions: questions && redactRequest({ state: '', questions }).questions,
      answers,
      usage,
    });
  }

  recordRedacted(caller: Caller, trace: Trace): Promise<string> {
    const scope = trace.scope ?? getFallbackScope(caller);
    const note = { session_id: caller.id, scope, data: buildTraceData(caller, trace) };
    return this.appendNote(this.chain, note, buildTraceText(trace));
  }

  /** Appends an event to the trace's chain. The newest label counts; none is overwritten. */
  async labelTrace(caller: Caller, traceId: string, label: string): Promise<api.FeedbackReply> {
    const trace = await this.requireTrace(caller, traceId);
    const { id, agent_id: chain, session_id, scope, data } = trace.body;
    const { value, answers } = parseTraceText(trace);
    const answer = findSoleAnswer({ answers }) ?? toNoulAnswer(value, data.confidence);
    const comparison = answer ? scoreLabel(answer, label) : {};
    const note = { about: id, session_id, scope, data: { by: toActor(caller), ...comparison } };
    await this.appendNote(chain, note, { label: redactText(label) });
    return { status: 'recorded', trace_id: id, compared: 'correct' in comparison };
  }

  async listTraces(caller: Caller, query: api.TracesQuery): Promise<api.TraceSummary[]> {
    const rows = await this.traces.listTraces(caller, query);
    return rows.map((row) => toTraceSummary(row, row.label));
  }

  async getTrace(caller: Caller, traceId: string): Promise<api.TraceView> {
    const trace = await this.requireTrace(caller, traceId);
    return toTraceResponse(trace, await this.traces.listLabels(trace.body.id));
  }

  private async requireTrace(caller: Caller, traceId: string): Promise<StoredEvent<TraceEvent>> {
    const id = api.recordId.safeParse(traceId).data;
    const trace = id && (await this.traces.findTrace(caller, id));
    if (!trace) throw new HttpError(404, 'This key can read no trace with that id.');
    return trace;
  }

  private async appendNote(agent_id: string, note: Note, payload: object): Promise<string> {
    const text = createSaltedPayload(payload);
    const { event } = await this.ledger.append({ agent_id, text }, (context, id) =>
      context.record({ type: 'note', id, agent_id, ...note }, text),
    );
    return event!.id;
  }
}

/** Rebuilds a noul from a boolean `value` that was aggregated from several answers. */
function toNoulAnswer(value: unknown, confidence: number | null): Answer | undefined {
  if (typeof value !== 'boolean' || confidence === null || confidence <= 0.5) return undefined;
  return { type: 'noul', noul: value ? confidence : 1 - confidence };
}
