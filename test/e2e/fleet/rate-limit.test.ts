import { RateLimiter } from '#jev';
import { PriorityCalculator } from '../../../libs/jev/src/priority.js';
import { PrioritySemaphore } from '../../../libs/jev/src/priority-semaphore.js';

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

function createLimiter(concurrency, rateLimiter?) {
  const [semaphore, priorities] = [
    new PrioritySemaphore(concurrency, rateLimiter),
    new PriorityCalculator(),
  ];
  const [started, rejected] = [[], []];
  const submitCall = (agent, urgency = 2) =>
    void semaphore
      .run(priorities.computePriority({ agent, urgency }), 2_000, () => {
        started.push(agent);
        return new Promise((resolve) => setTimeout(resolve, 300));
      })
      .catch(({ failureCause }) => rejected.push(`${agent} ${failureCause}`));
  return { submitCall, started, rejected };
}

it('sends nothing during a back-off, then sends in priority order', async () => {
  const rateLimiter = new RateLimiter();
  const { submitCall, started } = createLimiter(64, rateLimiter);
  rateLimiter.recordRateLimitResponse(1_000);
  submitCall('routine', 2);
  submitCall('unknown', 1);
  submitCall('dangerous', 0);
  await jest.advanceTimersByTimeAsync(990);
  expect(started).toEqual([]);
  await jest.advanceTimersByTimeAsync(20);
  expect(started).toEqual(['dangerous', 'unknown', 'routine']);
});

it.each([
  [1, 61],
  [2, 31],
])(
  'with %i replicas, sends %i requests of a backlog and rejects the rest',
  async (replicaCount, expectedCount) => {
    const { submitCall, started, rejected } = createLimiter(
      64,
      Object.assign(new RateLimiter(1_200), { replicaCount }),
    );
    for (let n = 0; n < 100; n += 1) submitCall(`agent-${n}`);
    await jest.advanceTimersByTimeAsync(3_000);
    expect(Math.abs(started.length - expectedCount)).toBeLessThanOrEqual(1);
    expect(rejected).toHaveLength(100 - started.length);
    expect(rejected[0]).toMatch(/rate_limited$/);
  },
);

it('applies the default rate limit only for one minute after a 429', async () => {
  const rateLimiter = new RateLimiter();
  const measureBurstDelay = () => (
    Array.from({ length: 160 }, () => rateLimiter.consume()),
    rateLimiter.waitMs
  );
  expect(measureBurstDelay()).toBe(0);
  rateLimiter.recordRateLimitResponse(0);
  expect(measureBurstDelay()).toBe(1_000);
  await jest.advanceTimersByTimeAsync(60_001);
  expect(measureBurstDelay()).toBe(0);
});

it("prioritizes an idle agent's routine call over another agent's full queue of dangerous calls", async () => {
  const { submitCall, started, rejected } = createLimiter(16);
  for (let n = 0; n < 1_000; n += 1) submitCall('noisy', 0);
  await jest.advanceTimersByTimeAsync(1);
  expect(started).toHaveLength(12);
  submitCall('quiet');
  await jest.advanceTimersByTimeAsync(1);
  expect(started.at(-1)).toBe('quiet');
  expect(new Set(rejected)).toEqual(new Set(['noisy overloaded']));
});
