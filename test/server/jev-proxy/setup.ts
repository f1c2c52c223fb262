import { randomUUID } from 'node:crypto';
import { startMockJev } from '../../support/mock-jev.js';
import { registerCleanup } from '../../support/processes.js';

export const noul = { type: 'noul', instructions: 'Is it risky?' };
export const choice = { type: 'choice', criteria: { read: null, write: null, destroy: null } };

/** A request with a unique `state`, which cannot hit the cache. */
export const buildUniqueRequest = (fields = {}) => ({
  state: randomUUID(),
  questions: { q: noul },
  ...fields,
});

export async function startJev() {
  const jev = await startMockJev();
  registerCleanup(() => jev.close());
  return { jev, env: { TYPESAFE_API_KEY: jev.apiKey, STANDING_JEV_URL: jev.url } };
}
