import { StandingClient } from '#client';
import { startService } from '../../support/service.js';
import { choice, buildUniqueRequest, startJev } from './setup.js';

let jev, service;
const createCaller = () => service.withKey({ role: 'gateway' });
const createTrace = async (caller, body = buildUniqueRequest()) =>
  (await caller.post('/v1/systemone', body)).body.trace_id;
const getBody = async (caller, path) => (await caller.get(path)).body;

beforeAll(async () => {
  const started = await startJev();
  ({ jev } = started);
  service = await startService(started.env);
}, 60_000);
beforeEach(() => jev.reset());

it('pages traces newest first, and shows a caller only its own', async () => {
  const [mine, other] = [await createCaller(), await createCaller()];
  const state = '\u0000"\u0001'.repeat(400);
  const ids = [
    await createTrace(mine),
    await createTrace(mine),
    await createTrace(mine, buildUniqueRequest({ state })),
  ];
  const first = await getBody(mine, '/v1/traces?limit=2');
  const second = await getBody(mine, `/v1/traces?limit=2&cursor=${first[1].trace_id}`);
  expect([...first, ...second].map(({ trace_id }) => trace_id)).toEqual(ids.toReversed());
  expect(first[0].input_preview).toBe(`${state.slice(0, 499)}…`);
  expect(await getBody(other, '/v1/traces')).toEqual([]);
  expect((await other.get(`/v1/traces/${ids[0]}`)).status).toBe(404);
  expect((await other.post('/v1/feedback', { trace_id: ids[0], label: 'no' })).status).toBe(404);
  expect((await other.get('/v1/traces/nonsense')).status).toBe(404);
  const reviewer = await service.withKey({ role: 'reviewer' });
  const bound = await service.withKey({ role: 'reviewer', scopes: ['repo:*'] });
  expect(await getBody(reviewer, '/v1/traces')).toHaveLength(3);
  expect(await getBody(bound, '/v1/traces')).toEqual([]);
});

it('stores every label, and scores only the newest if it is a valid option', async () => {
  const caller = await createCaller();
  const postLabel = async (trace_id, postLabel) =>
    (await caller.post('/v1/feedback', { trace_id, label: postLabel })).body.compared;
  const getCalibrationError = async () =>
    (await getBody(caller, '/v1/metrics')).expected_calibration_error;
  jev.score(() => ({ q: 0.1, c: { read: 70, write: 30 } }));
  const id = await createTrace(caller);
  expect([await postLabel(id, 'denied'), await getCalibrationError()]).toEqual([false, null]);
  expect(await postLabel(id, 'true')).toBe(true);
  expect(await getCalibrationError()).toBeCloseTo(0.9);
  await postLabel(id, 'False');
  expect(await getCalibrationError()).toBeCloseTo(0.1);
  await postLabel(
    await createTrace(caller, buildUniqueRequest({ questions: { c: choice } })),
    'Write',
  );
  expect(await getCalibrationError()).toBeCloseTo((0.1 + 0.7) / 2);
  expect(await getBody(caller, `/v1/traces/${id}`)).toMatchObject({
    action: 'answered',
    decision_value: false,
    raw_score: 0.1,
    confidence: 0.9,
    human_label: 'False',
    labels: [{ label: 'denied' }, { label: 'true' }, { label: 'False' }],
  });
});

it('counts each call once, and tokens only for upstream calls', async () => {
  const caller = await createCaller();
  const request = buildUniqueRequest();
  jev.fail({ delayMs: 1_000 }, 1);
  const [{ body }] = await Promise.all([1, 2, 3].map(() => caller.post('/v1/systemone', request)));
  await createTrace(caller, request);
  const [metrics, again] = await Promise.all([1, 2].map(() => getBody(caller, '/v1/metrics')));
  expect(again).toEqual(metrics);
  expect(metrics).toMatchObject({
    total_logged_decisions: 4,
    action_distribution: { answered: 4 },
    cache_hits: 1,
    merged_requests: 2,
    ...body.usage,
    batcher: { total_requests: 3, total_batches: 1, avg_batch_size: 3 },
  });
  expect(metrics.p95_latency_ms).toBeGreaterThanOrEqual(1_000);
});

it('stores traces in the verified ledger, without listing their chains as agents', async () => {
  await createTrace(service);
  expect((await getBody(service, '/v1/agents')).items).toEqual([]);
  expect((await getBody(service, '/v1/status')).agents.total).toBe(0);
  expect((await service.call('.traces-1')).status).toBe(400);
  const { code, stdout } = await service.cli('audit', 'verify', '--json');
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { whole: true, agents: 0 }]);
});

it("reports Jev's health from an upstream request", async () => {
  expect(await getBody(service, '/healthz')).toEqual({ status: 'ok', service: 'standing' });
  expect(await getBody(service, '/readyz')).toMatchObject({
    ready: true,
    provider: { status: 'healthy' },
  });
  expect(await getBody(service, '/v1/providers')).toMatchObject({ active_provider: 'jev' });
  expect(jev.requests.map(({ path }) => path)).toEqual(['/v1/models']);
});

it('excludes trace chains from a backtest', async () => {
  const { policies } = new StandingClient({ url: service.url, key: service.adminKey });
  const { source } = await policies.read();
  const before = await policies.backtest({ source });
  expect((await service.post('/v1/systemone', buildUniqueRequest())).status).toBe(200);
  const progress = [];
  expect(await policies.backtest({ source }, (each) => progress.push(each))).toEqual(before);
  expect(progress.at(-1).total).toBe(before.events);
});
