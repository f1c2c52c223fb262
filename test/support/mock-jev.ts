import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { z } from 'zod';

// A loopback mock of Jev's HTTP API. Scores are scripted, so they test the integration and say
// nothing about how Jev would judge a call.

const content = z.union([z.string(), z.array(z.unknown()), z.record(z.string(), z.unknown())]);
const instructions = content.nullish();
const questionSchema = z.discriminatedUnion('type', [
  z
    .object({
      type: z.literal('noul'),
      instructions,
      criteria: z.object({ true: content.nullish(), false: content.nullish() }).nullish(),
    })
    .refine((noul) => (noul.instructions ?? noul.criteria?.true ?? noul.criteria?.false) != null),
  z.object({
    type: z.literal('choice'),
    instructions,
    criteria: z
      .record(z.string(), content.nullable())
      .refine((labels) => Object.keys(labels).length > 0),
  }),
  z.object({ type: z.literal('score'), instructions, criteria: z.array(content).min(2) }),
]);
const bodySchema = z.object({
  model: z.string(),
  state: content,
  questions: z.record(z.string(), questionSchema).refine((all) => Object.keys(all).length > 0),
});

type Question = z.infer<typeof questionSchema>;
export type JevBody = z.infer<typeof bodySchema>;

export interface RecordedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** The body after decompression. */
  text: string;
  /** Undefined when the text is not JSON. */
  body: JevBody;
}

/** By question id: a noul's probability, a choice's label, a score's level, or weights by either. */
type Scores = Record<string, number | string | Record<string, number> | undefined>;
type Script = (body: JevBody) => Scores | Promise<Scores>;

interface Reply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}
interface AnswerBody {
  model: string;
  answers: Record<string, object>;
  usage: object;
}

const limits = {
  bodyBytes: 32 * 1024 * 1024,
  depth: 64,
  choices: 255,
  levels: 10,
  requestTokens: 64_000,
  stateTokens: 32_000,
  layaTokens: 512,
};
const defaultScore = 0.02;
const versionByModel = new Map([
  ['jev-1.13.0', 'jev-1.13.0'],
  ['jev-1.14.0', 'jev-1.14.0'],
  ['jev-latest', 'jev-1.14.0'],
  ['jev-preview', 'jev-1.14.0'],
]);
const models = ['jev-latest', 'jev-preview'].map((name) => ({
  name,
  description: 'A mock',
  release_date: '2026-10-14',
}));

const createOkReply = (body: unknown): Reply => ({ status: 200, body });
const createErrorReply = (status: number, detail: unknown): Reply => ({ status, body: { detail } });
const createUsageError = (message: string) =>
  createErrorReply(400, { error_type: 'api_usage_error', message });
const createKeyError = (status: number, message: string) =>
  createErrorReply(status, { error_type: 'authentication_error', message });
const createSchemaError = (path: PropertyKey[], msg: string, input: unknown) =>
  createErrorReply(422, [{ type: 'value_error', loc: ['body', ...path], msg, input }]);
const createTokenLimitError = () => createErrorReply(400, { error_type: 'max_tokens_exceeded' });
const createRateLimitError = (headers = {}): Reply => ({
  ...createErrorReply(429, 'Rate limit exceeded'),
  headers,
});
const replaceAnswers = (validBody: AnswerBody, answer: object) =>
  createOkReply({
    ...validBody,
    answers: Object.fromEntries(Object.keys(validBody.answers).map((id) => [id, answer])),
  });

/** Each function maps the valid response body to a faulty reply. */
const faults = {
  rate_limited: () => createRateLimitError(),
  rate_limited_briefly: () => createRateLimitError({ 'retry-after-ms': '20', 'retry-after': '1' }),
  rate_limited_for_a_minute: () => createRateLimitError({ 'retry-after': '60' }),
  server_error: () => createErrorReply(500, 'Internal Server Error'),
  overloaded: () => createErrorReply(529, 'Overloaded'),
  unauthorized: () => createKeyError(401, 'Invalid API key'),
  no_credit: () => ({ status: 402, body: { error: { code: 402, message: 'No credit' } } }),
  firewall: () => ({ status: 403, body: '<html><body>Request blocked</body></html>' }),
  too_many_tokens: createTokenLimitError,
  too_large: () => createErrorReply(413, 'Request too large'),
  unprocessable: () => createSchemaError(['state'], 'Invalid state', {}),
  hang: () => 'hang' as const,
  cut_connection: () => 'cut' as const,
  changed_model: (validBody: AnswerBody) => createOkReply({ ...validBody, model: 'jev-1.14.0' }),
  truncated: (validBody: AnswerBody) =>
    createOkReply({ ...validBody, usage: { ...validBody.usage, truncated: true } }),
  not_json: () => createOkReply('<html><body>Welcome</body></html>'),
  empty_body: () => createOkReply(''),
  missing_answer: (validBody: AnswerBody) =>
    createOkReply({
      ...validBody,
      answers: Object.fromEntries(Object.entries(validBody.answers).slice(1)),
    }),
  wrong_type: (validBody: AnswerBody) => replaceAnswers(validBody, { type: 'noul', noul: '0.02' }),
  out_of_range: (validBody: AnswerBody) => replaceAnswers(validBody, { type: 'noul', noul: 7 }),
};
export type Fault = keyof typeof faults | { delayMs: number };

const sumNumbers = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);
const roundToHundredths = (number: number) => Math.round(number * 100) / 100;
const estimateTokens = (value: unknown) => Math.ceil(JSON.stringify(value).length / 3.8);
const exceedsDepth = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => exceedsDepth(item, levels - 1)));

function checkBody(body: JevBody): Reply | undefined {
  if (exceedsDepth(body, limits.depth)) return createSchemaError([], 'Nested too deeply', {});
  const parsed = bodySchema.safeParse(body);
  if (!parsed.success) {
    const { path, message } = parsed.error.issues[0]!;
    const unknownType = path[0] === 'questions' && path[2] === 'type';
    return unknownType
      ? createUsageError('Invalid request.')
      : createSchemaError(path, message, body);
  }
  if (!versionByModel.has(body.model)) return createUsageError(`Unknown model: ${body.model}`);
  const questions = Object.values(body.questions);
  for (const { type, criteria } of questions) {
    const count = Object.keys(criteria ?? {}).length;
    if (type === 'choice' && count > limits.choices)
      return createErrorReply(400, 'Too many choices');
    if (type === 'score' && count > limits.levels)
      return createErrorReply(400, 'Too many score levels');
  }
  const stateTokens = estimateTokens(body.state) + Math.max(...questions.map(estimateTokens));
  if (stateTokens > limits.stateTokens || estimateTokens(body) > limits.requestTokens) {
    return createTokenLimitError();
  }
  return undefined;
}

/** Two-decimal probabilities that sum to 1. The most likely label absorbs the rounding error. */
function computeDistribution(labels: string[], scripted: Scores[string]) {
  const weightByLabel = typeof scripted === 'object' ? scripted : { [scripted ?? labels[0]!]: 1 };
  const weights = labels.map((label) => weightByLabel[label] ?? 0);
  if (sumNumbers(weights) <= 0) throw new Error(`The script names none of: ${labels.join(', ')}`);
  const likeliest = weights.indexOf(Math.max(...weights));
  const percents = weights.map((weight) => Math.floor((weight / sumNumbers(weights)) * 100 + 1e-9));
  percents[likeliest]! += 100 - sumNumbers(percents);
  return { likeliest, shares: percents.map((percent) => percent / 100) };
}

function buildAnswer(question: Question, scripted: Scores[string], jitter: number): object {
  if (question.type === 'noul') {
    const probability = Number(scripted ?? defaultScore) + jitter;
    return { type: 'noul', noul: roundToHundredths(Math.min(1, Math.max(0, probability))) };
  }
  const labels = Object.keys(question.criteria);
  const count = labels.length;
  const { likeliest, shares } = computeDistribution(labels, scripted);
  const probabilities = Object.fromEntries(labels.map((label, index) => [label, shares[index]]));
  if (question.type === 'choice') {
    const confidence = count === 1 ? 1 : (shares[likeliest]! - 1 / count) / (1 - 1 / count);
    const choice = labels[likeliest];
    return { type: 'choice', choice, confidence: roundToHundredths(confidence), probabilities };
  }
  const distance = sumNumbers(shares.map((share, level) => share * Math.abs(level - likeliest)));
  const spread = sumNumbers(shares.map((_, level) => Math.abs(level - (count - 1) / 2))) / count;
  return {
    type: 'score',
    score: roundToHundredths(sumNumbers(shares.map((share, level) => share * level))),
    confidence: roundToHundredths(Math.max(0, 1 - distance / spread)),
    legend: { ...question.criteria },
    probabilities,
  };
}

function toLayaBody(validBody: AnswerBody, { state, questions }: JevBody, isStrict: boolean) {
  const lengths = Object.values(questions).map((question) => estimateTokens([question, state]));
  const usage = {
    input_tokens: sumNumbers(lengths.map((length) => Math.min(length, limits.layaTokens))),
    output_tokens: 0,
    ...(!isStrict && { truncated: lengths.some((length) => length > limits.layaTokens) }),
  };
  return { ...validBody, model: 'laya-rl-agent', usage };
}

function decodeBody(bytes: Buffer, encoding = 'identity'): string | undefined {
  try {
    if (encoding === 'zstd') return zstdDecompressSync(bytes).toString();
    if (encoding === 'gzip') return gunzipSync(bytes).toString();
    return encoding === 'identity' ? bytes.toString() : undefined;
  } catch {
    return undefined;
  }
}

function parseJson(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function sendReply(response: ServerResponse, { status, body, headers }: Reply) {
  const isText = typeof body === 'string';
  response.writeHead(status, {
    'content-type': isText ? 'text/html' : 'application/json',
    'x-typesafe-request-id': `req_${randomUUID()}`,
    ...headers,
  });
  response.end(isText ? body : JSON.stringify(body));
}

export class MockJev {
  readonly apiKey = `mock-${randomUUID()}`;
  /** A second valid key, of another account. */
  readonly otherKey = `mock-${randomUUID()}`;
  readonly requests: RecordedRequest[] = [];
  url = '';
  /** Imitates Laya, which truncates each question's sequence. `strict` hides that it did. */
  laya: 'default' | 'strict' | undefined;
  /** The body of `GET /v1/models`. */
  modelList: object = { models };
  private script: Script = () => ({});
  private pendingFaults: { fault: Fault; times: number }[] = [];
  private noise = { amount: 0, seed: 0 };

  private readonly server = createServer(async (request, response) => {
    try {
      const { method = '', url: path = '', headers } = request;
      const bytes = await buffer(request);
      const decoded = decodeBody(bytes, headers['content-encoding']);
      const text = decoded ?? '';
      const recorded = { method, path, headers, text, body: parseJson(text) };
      this.requests.push(recorded);
      if (bytes.length > limits.bodyBytes) return sendReply(response, faults.too_large());
      if (decoded === undefined)
        return sendReply(response, createErrorReply(415, 'Unsupported encoding'));
      const reply = await this.buildReply(recorded);
      if (reply === 'cut') response.destroy();
      else if (reply !== 'hang') sendReply(response, reply);
    } catch (error) {
      sendReply(response, createErrorReply(500, `The mock failed: ${String(error)}`));
    }
  });

  /** Unscripted nouls get `defaultScore`. An async `script` delays the response. */
  score(script: Script) {
    this.script = script;
  }

  /** Applies `fault` to the next `times` valid requests, or until `reset`. Finite faults are queued. */
  fail(fault: Fault, times = Infinity) {
    this.pendingFaults = this.pendingFaults.filter((pending) => pending.times !== Infinity);
    if (times > 0) this.pendingFaults.push({ fault, times });
  }

  /** Adds noise of up to `amount` to each noul, deterministic for a `seed` and request order. */
  jitter(amount: number, seed = 1) {
    this.noise = { amount, seed };
  }

  /** Clears the requests and everything that was scripted. */
  reset() {
    this.requests.length = 0;
    this.pendingFaults = [];
    this.laya = undefined;
    this.modelList = { models };
    this.score(() => ({}));
    this.jitter(0);
  }

  async listen() {
    await once(this.server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async close() {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
  }

  private async buildReply({ method, path, headers, body }: RecordedRequest) {
    const route = `${method} ${path}`;
    if (!['POST /v1/systemone', 'GET /v1/models'].includes(route))
      return createErrorReply(404, 'Not Found');
    if (!headers.authorization) return createKeyError(403, 'Missing API key');
    const accepted = [this.apiKey, this.otherKey].map((key) => `Bearer ${key}`);
    if (!accepted.includes(headers.authorization)) return faults.unauthorized();
    if (method === 'GET') return createOkReply(this.modelList);
    const errorReply = checkBody(body);
    if (errorReply) return errorReply;

    const fault = this.takeFault();
    const validBody = await this.buildAnswers(body);
    if (typeof fault === 'string') return faults[fault](validBody);
    if (fault) await sleep(fault.delayMs, undefined, { ref: false });
    if (!this.laya) return createOkReply(validBody);
    return createOkReply(toLayaBody(validBody, body, this.laya === 'strict'));
  }

  private takeFault(): Fault | undefined {
    const [next] = this.pendingFaults;
    if (next && --next.times === 0) this.pendingFaults.shift();
    return next?.fault;
  }

  private async buildAnswers(body: JevBody): Promise<AnswerBody> {
    const scores = await this.script(body);
    const answers = Object.entries(body.questions).map(([id, question]) => [
      id,
      buildAnswer(
        question,
        Object.hasOwn(scores, id) ? scores[id] : undefined,
        this.generateJitter(),
      ),
    ]);
    return {
      model: versionByModel.get(body.model)!,
      answers: Object.fromEntries(answers),
      usage: { input_tokens: estimateTokens(body) + 400, output_tokens: 20 * answers.length },
    };
  }

  private generateJitter() {
    if (this.noise.amount === 0) return 0;
    const byte = createHash('sha256').update(String(this.noise.seed++)).digest()[0]!;
    return (byte / 127.5 - 1) * this.noise.amount;
  }
}

export async function startMockJev(): Promise<MockJev> {
  const jev = new MockJev();
  await jev.listen();
  return jev;
}
