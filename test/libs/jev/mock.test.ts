import { gzipSync, zstdCompressSync } from 'node:zlib';
import { choice, noul, score, TypeSafeClient } from '@typesafe-ai/sdk';
import { useMockJev } from './setup.js';

const { getJev } = useMockJev();
const createSdk = () => new TypeSafeClient({ apiKey: getJev().apiKey, baseURL: getJev().url });
const valid = { model: 'jev-1.13.0', state: 'ls', questions: { risky: noul('Risky?') } };

const postRequest = (body, headers = {}, path = '/v1/systemone') =>
  fetch(getJev().url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${getJev().apiKey}`, ...headers },
    body: Buffer.isBuffer(body) ? body : JSON.stringify(body),
  });

it('answers choice and score questions in the wire format', async () => {
  getJev().score(() => ({
    effect: { read: 2, write: 8, destroy: 90 },
    harm: { 0: 1, 1: 2, 2: 7 },
  }));
  const { answers } = await createSdk().systemOne({
    state: 'ls',
    questions: {
      effect: choice('Effect?', { read: null, write: null, destroy: null }),
      harm: score('Harm?', ['none', 'some', 'severe']),
    },
  });
  expect(answers.effect).toMatchObject({ choice: 'destroy', confidence: 0.85 });
  expect(answers.harm).toMatchObject({ score: 1.6, confidence: 0.4, legend: { 2: 'severe' } });
  expect((await createSdk().models.list()).map(({ name }) => name)).toContain('jev-latest');
});

it.each([
  [403, valid, { authorization: '' }],
  [401, valid, { authorization: 'Bearer wrong' }],
  [415, valid, { 'content-encoding': 'gzip' }],
  [422, { ...valid, model: undefined }, {}],
  [400, { ...valid, model: 'other' }, {}],
  [400, { ...valid, state: 'x'.repeat(130_000) }, {}],
  [400, { ...valid, questions: { a: { type: 'other' } } }, {}],
  [400, { ...valid, questions: { a: score('Harm?', Array(11).fill('level')) } }, {}],
])('rejects an invalid request with %i', async (status, body, headers) => {
  expect((await postRequest(body, headers)).status).toBe(status);
});

it('does not serve /v1/v1', async () => {
  expect(await (await postRequest(valid, {}, '/v1/v1/systemone')).json()).toEqual({
    detail: 'Not Found',
  });
});

it('decodes gzip and zstd', async () => {
  const json = Buffer.from(JSON.stringify(valid));
  await postRequest(gzipSync(json), { 'content-encoding': 'gzip' });
  await postRequest(zstdCompressSync(json), { 'content-encoding': 'zstd' });
  expect(getJev().requests.map(({ body }) => body)).toEqual([valid, valid]);
});

it('repeats its jitter for the same seed', async () => {
  getJev().score(() => ({ risky: 0.5 }));
  const scoreWith = async (seed: number) => {
    getJev().jitter(0.2, seed);
    return (await createSdk().systemOne(valid)).answers.risky.noul;
  };
  expect(await scoreWith(1)).toBe(await scoreWith(1));
  expect(await scoreWith(1)).not.toBe(await scoreWith(2));
});
