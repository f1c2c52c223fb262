import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from './helpers.js';

const requestTimeoutMs = 120_000;
const pauseAfterFailureMs = 250;

/** Sends requests to the replicas, and records each with its reply, its start and its end. */
export class Caller {
  /** Ids of the acknowledged decisions, without duplicates from retries. */
  decisions = new Set();
  #marks = 0;
  #agent = new Agent({ keepAlive: true });

  constructor(replicas, key, history) {
    Object.assign(this, { replicas, key, history });
  }

  /** Returns a unique marker for a request's text, by which the checker finds its ledger event. */
  createMarker = () => `mark-${(this.#marks += 1)}`;

  listLive = () => this.replicas.filter(({ url }) => url);

  /** Returns the response body if the request was acknowledged. */
  async send(replica, kind, path, body) {
    const entry = { kind, replica: replica.name, path, body, startMs: performance.now() };
    try {
      const sent = request(replica.url + path, {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${this.key}` },
        agent: this.#agent,
        timeout: requestTimeoutMs,
      });
      sent.on('error', () => {}).on('timeout', () => sent.destroy(new Error('hang')));
      const [response] = await once(sent.end(JSON.stringify(body)), 'response');
      Object.assign(entry, { reply: await json(response), status: response.statusCode });
    } catch (error) {
      entry.error = error.code ?? error.message;
    }
    this.history.push({ ...entry, endMs: performance.now() });
    if (!(entry.status < 300)) return void (await sleep(pauseAfterFailureMs));
    if (kind === 'decide') this.decisions.add(entry.reply.decision_id);
    return entry.reply;
  }

  /** Sends to randomly chosen replicas, up to `attempts` times. */
  async sendToAny(random, attempts, ...message) {
    const live = await waitUntil('a replica', () => this.listLive().length > 0 && this.listLive());
    const reply = await this.send(random.pick(live), ...message);
    return reply ?? (attempts > 1 ? this.sendToAny(random, attempts - 1, ...message) : undefined);
  }

  close() {
    this.#agent.destroy();
  }
}
