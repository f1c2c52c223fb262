import type { Environment } from '#config';
import { startTracing } from './instruments.js';

/** Starts the SDK if an OTLP endpoint is set. Returns a function that flushes and stops it. */
export async function startTelemetry(variables: Environment): Promise<() => Promise<void>> {
  const selectExporter = (signal: string): string =>
    variables.OTEL_EXPORTER_OTLP_ENDPOINT || variables[`OTEL_EXPORTER_OTLP_${signal}_ENDPOINT`]
      ? 'otlp'
      : 'none';
  const [traces, metrics] = [selectExporter('TRACES'), selectExporter('METRICS')];
  if (traces === 'none' && metrics === 'none') return () => Promise.resolve();

  // The SDK reads process.env, and would export a signal with no endpoint to a default URL.
  Object.assign(process.env, {
    OTEL_TRACES_EXPORTER: traces,
    OTEL_METRICS_EXPORTER: metrics,
    OTEL_LOGS_EXPORTER: 'none',
    OTEL_EXPORTER_OTLP_TIMEOUT: '3000',
    ...variables,
  });
  const { NodeSDK } = await import('@opentelemetry/sdk-node');
  const serviceName = variables.OTEL_SERVICE_NAME ?? 'standing';
  const sdk = new NodeSDK({ serviceName, autoDetectResources: false });
  sdk.start();
  startTracing();
  return () => sdk.shutdown();
}
