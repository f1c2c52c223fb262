import type { Counter, Histogram, Span, Tracer } from '@opentelemetry/api';
import { metrics, SpanStatusCode, trace } from '@opentelemetry/api';

type CounterName = 'decisions' | 'judgments' | 'transitions' | 'jobs';
type Instruments = Record<CounterName, Counter> & { decisionSeconds: Histogram };

let cachedInstruments: Instruments | undefined;
let tracer: Tracer | undefined;

/** Lazy, because an instrument created before the SDK starts records nothing. */
export function getInstruments(): Instruments {
  if (cachedInstruments) return cachedInstruments;
  const meter = metrics.getMeter('standing');
  const explicitBucketBoundaries = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5];
  return (cachedInstruments = {
    decisions: meter.createCounter('standing.decisions'),
    decisionSeconds: meter.createHistogram('standing.decision.duration', {
      unit: 's',
      advice: { explicitBucketBoundaries },
    }),
    judgments: meter.createCounter('standing.judgments'),
    transitions: meter.createCounter('standing.transitions'),
    jobs: meter.createCounter('standing.jobs'),
  });
}

export function startTracing(): void {
  tracer = trace.getTracer('standing');
}

/** Runs `work` in a span, or directly if tracing is disabled. */
export function withSpan<T>(name: string, work: (span?: Span) => Promise<T>): Promise<T> {
  if (!tracer) return work();
  return tracer.startActiveSpan(name, async (span) => {
    try {
      return await work(span);
    } catch (error) {
      span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  });
}
