import type { JevSettings } from '#config/server-settings';

export type { JevSettings };

const defaults = {
  baseUrl: 'https://api.typesafe.ai',
  model: 'jev-1.13.0',
  deadlineMs: 3_000,
  inFlightMax: 64,
  // Jev takes 32,000 tokens, and code needs more tokens per character than prose.
  stateCharsMax: 80_000,
} as const;

const modelByGateway = new Map([
  ['openrouter.ai', 'typesafe/jev-1.13'],
  ['ai-gateway.vercel.sh', 'typesafe-ai/jev'],
]);

/** The SDK appends `/v1/systemone` itself. */
function normalizeBaseUrl(text: string): URL {
  const url = URL.parse(text);
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new Error("Jev's base URL must start with http:// or https:// and hold no credentials.");
  }
  return new URL(url.origin + url.pathname.replace(/(?:\/v1(?:\/systemone)?)?\/*$/, ''));
}

export function resolveJevSettings(settings: JevSettings): Required<JevSettings> {
  const url = normalizeBaseUrl(settings.baseUrl || defaults.baseUrl);
  const limits = {
    deadlineMs: settings.deadlineMs ?? defaults.deadlineMs,
    inFlightMax: settings.inFlightMax ?? defaults.inFlightMax,
    stateCharsMax: settings.stateCharsMax ?? defaults.stateCharsMax,
  };
  for (const [name, value] of Object.entries(limits)) {
    if (!Number.isInteger(value) || value < 1) {
      throw new Error(`Jev's ${name} must be a positive whole number, not ${value}.`);
    }
  }
  return {
    apiKey: settings.apiKey.trim(),
    baseUrl: url.href.replace(/\/$/, ''),
    model: settings.model || (modelByGateway.get(url.hostname) ?? defaults.model),
    ...limits,
  };
}
