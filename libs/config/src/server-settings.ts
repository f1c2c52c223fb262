import { z } from 'zod';
import { defaultPort } from './connection.js';
import { type Environment, loadEnvironment, resolveHome } from './home.js';
import { getConfiguredPolicy } from './policy.js';

const optionalCount = z.coerce.number().int().min(1).optional();
const createUrlSchema = (protocol: RegExp, example: string): z.ZodOptional<z.ZodURL> =>
  z.url({ protocol, error: `expected a URL such as ${example}` }).optional();
const headerValue = z
  .string()
  .trim()
  .regex(/^[!-~]+$/, 'expected printable ASCII with no spaces');

const webhookSecret = z
  .string()
  .trim()
  .regex(/^whsec_[A-Za-z\d+/]{32,}={0,2}$/, 'expected whsec_ and 24 or more bytes in base64')
  .refine((secret) => secret.length % 4 === 'whsec_'.length % 4, 'its base64 is cut short');

const lowerCase = z.string().toLowerCase();
const logLevels = ['debug', 'info', 'warn', 'error', 'silent'] as const;
const port = z.coerce.number('expected a port number').int().min(0).max(65_535);
const checkpointSeconds = z.coerce.number('expected 1 to 86400').min(1).max(86_400);

const environmentSchema = z.object({
  STANDING_HOST: z.string().default('127.0.0.1'),
  STANDING_PORT: port.default(defaultPort),
  STANDING_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'expected a URL such as postgres://user:password@host/standing')
    .optional(),
  STANDING_REDIS_URL: createUrlSchema(/^rediss?$/, 'redis://host:6379'),
  STANDING_ADMIN_KEY: headerValue.optional(),
  STANDING_SIGNING_KEY: z.string().trim().optional(),
  STANDING_FORMER_PUBLIC_KEYS: lowerCase.optional(),
  STANDING_CHECKPOINT_SECONDS: checkpointSeconds.default(60),
  STANDING_LOG_LEVEL: lowerCase.pipe(z.enum(logLevels)).default('info'),
  STANDING_PUBLIC_URL: createUrlSchema(/^https?$/, 'https://standing.example.com'),
  STANDING_WEBHOOK_URL: createUrlSchema(/^https?$/, 'https://example.com/hooks/standing').refine(
    (text = '') => !/^https?:\/\/[^/?#]*@/i.test(text),
    'must not hold a user name or password',
  ),
  STANDING_WEBHOOK_SECRET: webhookSecret.optional(),
  STANDING_WEBHOOK_FORMAT: lowerCase.pipe(z.enum(['json', 'slack'])).default('json'),
  TYPESAFE_API_KEY: headerValue.optional(),
  STANDING_JEV_URL: createUrlSchema(/^https?$/, 'https://api.typesafe.ai'),
  STANDING_JEV_MODEL: z.string().optional(),
  STANDING_JEV_DEADLINE_MS: optionalCount,
  STANDING_JEV_IN_FLIGHT_MAX: optionalCount,
  STANDING_JEV_STATE_CHARS_MAX: optionalCount,
  STANDING_JEV_REQUESTS_PER_MINUTE: optionalCount,
  STANDING_LAYA_URL: createUrlSchema(/^https?$/, 'http://127.0.0.1:8000'),
  LAYA_API_KEY: headerValue.optional(),
  STANDING_PROXY_OWN_KEYS: z.stringbool('expected true or false').default(false),
  STANDING_PROXY_DEADLINE_MS: optionalCount.default(10_000),
  STANDING_PROXY_CALLS_PER_MINUTE: optionalCount.default(900),
  STANDING_PROXY_CACHE_SECONDS: z.coerce.number().int().min(0).max(31_536_000).default(3_600),
});

export interface JevSettings {
  apiKey: string;
  baseUrl?: string;
  model?: string;
  /** Covers a whole judgment, including queueing and retries. */
  deadlineMs?: number;
  inFlightMax?: number;
  /** Maximum length of the state, in JSON characters. */
  stateCharsMax?: number;
}

export interface WebhookSettings {
  url: string;
  secret: string | undefined;
  format: 'json' | 'slack';
}

interface ProxySettings {
  upstream: Pick<JevSettings, 'baseUrl' | 'model' | 'deadlineMs' | 'inFlightMax'>;
  /** Serves tasks with `provider: laya` or `require_local`. */
  laya: JevSettings | undefined;
  /** Whether a caller may send its own Jev key instead of a Standing key. */
  ownKeys: boolean;
  callsPerMinute: number;
  cacheSeconds: number;
}

export interface Settings {
  home: string;
  host: string;
  port: number;
  databaseUrl: string | undefined;
  redisUrl: string | undefined;
  adminKey: string | undefined;
  signingKey: string | undefined;
  /** Public keys that signed earlier checkpoints. */
  formerKeys: string[];
  checkpointSeconds: number;
  policy: string;
  logLevel: string;
  /** The external base URL, behind a reverse proxy. */
  publicUrl: string | undefined;
  webhook: WebhookSettings | undefined;
  jev: JevSettings | undefined;
  /** The total for the judgments of all replicas. */
  jevRequestsPerMinute: number | undefined;
  proxy: ProxySettings;
  /** The OTEL_* variables. */
  telemetry: Environment;
}

type Variables = z.infer<typeof environmentSchema>;

function isJevUrlSelf(env: Variables): boolean {
  if (!env.STANDING_JEV_URL) return false;
  const { hostname, port, pathname, origin } = new URL(env.STANDING_JEV_URL);
  const host = hostname === 'localhost' ? '127.0.0.1' : hostname;
  const hosts = [host, hostname, host === '127.0.0.1' && '0.0.0.0'];
  const matchesHost = hosts.includes(env.STANDING_HOST);
  const isRoot = /^(\/v1(\/systemone)?)?\/*$/.test(pathname);
  const isPublicUrl = env.STANDING_PUBLIC_URL?.replace(/\/$/, '') === origin;
  return isRoot && (isPublicUrl || (matchesHost && port === String(env.STANDING_PORT)));
}

const toProxySettings = (env: Variables): ProxySettings => ({
  upstream: {
    baseUrl: env.STANDING_JEV_URL,
    model: env.STANDING_JEV_MODEL,
    deadlineMs: env.STANDING_PROXY_DEADLINE_MS,
    inFlightMax: env.STANDING_JEV_IN_FLIGHT_MAX,
  },
  laya: env.STANDING_LAYA_URL
    ? {
        // The SDK requires a key, and Laya ignores it unless it has one.
        apiKey: env.LAYA_API_KEY ?? 'none',
        baseUrl: env.STANDING_LAYA_URL,
        deadlineMs: env.STANDING_PROXY_DEADLINE_MS,
        // Laya answers 503 beyond this.
        inFlightMax: 16,
      }
    : undefined,
  ownKeys: env.STANDING_PROXY_OWN_KEYS,
  callsPerMinute: env.STANDING_PROXY_CALLS_PER_MINUTE,
  cacheSeconds: env.STANDING_PROXY_CACHE_SECONDS,
});

export function loadSettings(processEnv: Environment): Settings {
  const home = resolveHome(processEnv);
  const merged = loadEnvironment(processEnv);
  const { data: env, error } = environmentSchema.safeParse(merged);
  if (error) {
    const lines = error.issues.map(({ path, message }) => `${path.join()}: ${message}`);
    throw new Error(lines.join('\n'));
  }
  if (isJevUrlSelf(env)) {
    throw new Error("STANDING_JEV_URL: points at this service itself. Set it to Jev's address.");
  }
  const { STANDING_WEBHOOK_URL: url, STANDING_WEBHOOK_SECRET: secret } = env;
  const otelEntries = Object.entries(merged).filter(([name]) => name.startsWith('OTEL_'));
  return {
    home,
    host: env.STANDING_HOST,
    port: env.STANDING_PORT,
    databaseUrl: env.STANDING_DATABASE_URL,
    redisUrl: env.STANDING_REDIS_URL,
    adminKey: env.STANDING_ADMIN_KEY,
    signingKey: env.STANDING_SIGNING_KEY,
    formerKeys: env.STANDING_FORMER_PUBLIC_KEYS?.match(/[^\s,]+/g) ?? [],
    checkpointSeconds: env.STANDING_CHECKPOINT_SECONDS,
    policy: getConfiguredPolicy(processEnv),
    logLevel: env.STANDING_LOG_LEVEL,
    publicUrl: env.STANDING_PUBLIC_URL?.replace(/\/$/, ''),
    webhook: url ? { url, secret, format: env.STANDING_WEBHOOK_FORMAT } : undefined,
    jev: env.TYPESAFE_API_KEY
      ? {
          apiKey: env.TYPESAFE_API_KEY,
          baseUrl: env.STANDING_JEV_URL,
          model: env.STANDING_JEV_MODEL,
          deadlineMs: env.STANDING_JEV_DEADLINE_MS,
          inFlightMax: env.STANDING_JEV_IN_FLIGHT_MAX,
          stateCharsMax: env.STANDING_JEV_STATE_CHARS_MAX,
        }
      : undefined,
    jevRequestsPerMinute: env.STANDING_JEV_REQUESTS_PER_MINUTE,
    proxy: toProxySettings(env),
    telemetry: Object.fromEntries(otelEntries),
  };
}
