import { parseJson } from '#common/json';
import { formatIsoTime } from '#common/text';
import type { TraceSummary, TraceView } from '#contract';
import type { LabelEvent, TraceEvent, TraceText } from './trace.js';

export interface StoredEvent<Event> {
  body: Event;
  text: string | null;
}

export const previewLength = 500;

/** `input_preview` is the first key of the text, so that a list can read only a prefix. */
function parsePreview(text: string | null): string | null {
  const quoted = /^\{"input_preview":("(?:[^"\\]|\\.)*")/s.exec(text ?? '')?.[1];
  return quoted === undefined ? null : (JSON.parse(quoted) as string);
}

const parseLabel = (text: string | null | undefined): string | null =>
  text ? (JSON.parse(text) as { label: string }).label : null;

export const parseTraceText = ({ text }: StoredEvent<TraceEvent>): Partial<TraceText> =>
  parseJson(text ?? '{}') as Partial<TraceText>;

export function toTraceSummary(
  { body, text }: StoredEvent<TraceEvent>,
  labelText: string | null | undefined,
): TraceSummary {
  const { task, action, confidence, latency_ms, model, provider, origin, caller } = body.data;
  return {
    trace_id: body.id,
    task,
    action,
    confidence,
    latency_ms,
    input_preview: parsePreview(text),
    model,
    provider,
    timestamp_iso: formatIsoTime(body.at),
    cached: origin === 'cache',
    merged: origin === 'merged',
    caller,
    scope: body.scope,
    human_label: parseLabel(labelText),
  };
}

export function toTraceResponse(
  trace: StoredEvent<TraceEvent>,
  labels: StoredEvent<LabelEvent>[],
): TraceView {
  const { raw_score, input_tokens, output_tokens } = trace.body.data;
  const text = parseTraceText(trace);
  return {
    ...toTraceSummary(trace, labels.at(-1)?.text),
    decision_value: text.value ?? null,
    raw_score,
    input_tokens,
    output_tokens,
    reason: text.reason ?? null,
    context: text.context ?? null,
    client_id: text.client_id ?? null,
    input: text.input ?? null,
    questions: text.questions ?? null,
    answers: text.answers ?? null,
    labels: labels.map(({ body, text }) => ({
      label: parseLabel(text),
      by: body.data.by.name,
      at: formatIsoTime(body.at),
    })),
  };
}
