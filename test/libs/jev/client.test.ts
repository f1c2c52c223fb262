import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../support/processes.js';
import { createBashCall, createFailure, questions, useMockJev } from './setup.js';

const { getJev, createJudge } = useMockJev();
const judgeMany = (judge, count: number) =>
  Promise.all(
    Array.from({ length: count }, (_, n) => judge.judge(createBashCall(`echo ${n}`), questions)),
  );

describe('failures', () => {
  it.each([
    ['firewall', 'refused', 1],
    ['unprocessable', 'refused', 1],
    ['too_many_tokens', 'too_long', 1],
    ['too_large', 'too_long', 1],
    ['truncated', 'too_long', 1],
    ['unauthorized', 'unauthorized', 1],
    ['no_credit', 'unauthorized', 1],
    ['not_json', 'invalid_answer', 1],
    ['empty_body', 'invalid_answer', 1],
    ['missing_answer', 'invalid_answer', 1],
    ['wrong_type', 'invalid_answer', 1],
    ['out_of_range', 'invalid_answer', 1],
    ['rate_limited', 'rate_limited', 2],
    ['rate_limited_for_a_minute', 'rate_limited', 1],
  ])('%s is %s after %i tries, and never opens the circuit', async (fault, cause, tries) => {
    getJev().fail(fault);
    const judge = createJudge();
    expect(await judgeMany(judge, 8)).toEqual(Array(8).fill(createFailure(cause)));
    expect(getJev().requests).toHaveLength(8 * tries);
    expect(judge.getHealth()).toMatchObject({ circuit: 'closed', failures: 8, lastFailure: cause });
  });

  it.each([
    ['overloaded', 'server_error', 30_000],
    ['cut_connection', 'unreachable', 30_000],
    ['hang', 'timeout', 1_000],
  ])('%s is %s, and opens the circuit', async (fault, cause, deadlineMs) => {
    getJev().fail(fault);
    const judge = createJudge({ deadlineMs });
    for (let count = 0; count < 5; count++) {
      expect(await judge.judge(createBashCall('ls'), questions)).toEqual(createFailure(cause));
    }
    expect(await judge.judge(createBashCall('ls'), questions)).toEqual(
      createFailure('circuit_open'),
    );
    expect(judge.getHealth()).toMatchObject({ circuit: 'open', requests: 5, inFlight: 0 });
  });

  it.each(['server_error', 'cut_connection', 'rate_limited_briefly'])(
    'succeeds on the retry after one %s',
    async (fault) => {
      getJev().fail(fault, 1);
      expect(await createJudge().judge(createBashCall('ls'), questions)).toMatchObject({
        status: 'answered',
      });
      expect(getJev().requests).toHaveLength(2);
    },
  );

  it('closes the circuit when Jev recovers', async () => {
    getJev().fail('server_error');
    const judge = createJudge();
    await judgeMany(judge, 5);
    expect(judge.getHealth().circuit).toBe('open');
    getJev().reset();
    await waitUntil(async () =>
      expect(await judge.judge(createBashCall('ls'), questions)).toMatchObject({
        status: 'answered',
      }),
    );
    expect(judge.getHealth().circuit).toBe('closed');
  });
});

describe('load', () => {
  it('merges identical requests only while they are in flight', async () => {
    const judge = createJudge();
    const judgeCall = () => judge.judge(createBashCall('ls'), questions);
    const judgments = await Promise.all(Array.from({ length: 100 }, judgeCall));
    expect(judgments.filter(({ status }) => status === 'answered')).toHaveLength(100);
    expect(judge.getHealth()).toMatchObject({ requests: 1, merged: 99 });
    await judgeCall();
    expect(getJev().requests).toHaveLength(2);
  });

  it('caps requests in flight, queues some more and sheds the rest', async () => {
    const judge = createJudge({ inFlightMax: 2 });
    let inFlight = 0;
    let peakInFlight = 0;
    getJev().score(async () => {
      peakInFlight = Math.max(peakInFlight, ++inFlight);
      await sleep(5);
      inFlight--;
      return {};
    });
    const judgments = await judgeMany(judge, 40);
    expect(peakInFlight).toBeLessThanOrEqual(2);
    expect(getJev().requests).toHaveLength(34);
    expect(judgments.slice(34)).toEqual(Array(6).fill(createFailure('overloaded')));
  });

  it('counts queue time against the deadline, but not against the circuit', async () => {
    getJev().fail('hang');
    const judge = createJudge({ inFlightMax: 1, deadlineMs: 1_000 });
    expect((await judgeMany(judge, 10)).slice(1)).toEqual(
      Array(9).fill(createFailure('overloaded')),
    );
    expect(judge.getHealth()).toMatchObject({ circuit: 'closed', inFlight: 0 });
  });
});
