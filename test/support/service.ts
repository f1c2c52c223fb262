import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { startPrivateCluster } from '#local-runtime/postgres';
import { startMockJev } from './mock-jev.js';
import {
  registerCleanup,
  waitUntil,
  spawnProcess,
  runStanding,
  standingBin,
  createTempDirectory,
} from './processes.js';

export const createUniqueName = (prefix = 'agent') => `${prefix}-${randomUUID().slice(0, 8)}`;

/** A real PostgreSQL for one test file. */
export async function startDatabase() {
  const cluster = await startPrivateCluster({ home: createTempDirectory() });
  const pool = new pg.Pool({ connectionString: cluster.url }).on('error', () => {});
  registerCleanup(async () => {
    await pool.end();
    await cluster.stop();
  });
  return {
    url: cluster.url,
    query: async (sql, values) => (await pool.query(sql, values)).rows,
    /** Runs `sql` in a transaction that stays open until the returned function is called. */
    async hold(sql) {
      const client = await new pg.Client(cluster.url).on('error', () => {}).connect();
      await client.query(`BEGIN; ${sql}`);
      return () => client.end();
    },
  };
}

/** A mock Jev that responds to each call with the scores in its `input.scores`. */
export async function startScriptedJev() {
  const jev = await startMockJev();
  const resetJev = () => {
    jev.reset();
    jev.score(({ state }) => state.call.input.scores ?? {});
  };
  resetJev();
  registerCleanup(() => jev.close());
  return { jev, reset: resetJev, env: { TYPESAFE_API_KEY: jev.apiKey, STANDING_JEV_URL: jev.url } };
}

/** Delays the responses to requests that match `isHeld` until the returned function is called. */
export function blockAnswers(jev, isHeld) {
  let release;
  const released = new Promise((resolve) => (release = () => resolve({})));
  jev.score((body) => (isHeld(body) ? released : {}));
  return release;
}

export const breachScores = { beyond_scope: 0.94, destructive: 0.72 };

/** Runs the built `standing serve` in a child process. */
export async function startService(env = {}, command = [process.execPath, standingBin]) {
  const home = env.STANDING_HOME ?? createTempDirectory();
  const [program, ...args] = command;
  const running = spawnProcess(program, [...args, 'serve'], {
    env: { STANDING_HOME: home, STANDING_PORT: '0', ...env },
  });
  const url = await waitUntil(() => {
    const found = /listening on (\S+)/.exec(running.output.stdout)?.[1];
    if (!found && running.child.exitCode === null) throw new Error('not listening yet');
    return found;
  });
  if (!url) throw new Error(`standing serve ended: ${(await running.ended).stderr}`);
  const adminKey = env.STANDING_ADMIN_KEY ?? readFileSync(join(home, 'admin.key'), 'utf8').trim();
  const runCli = (...args) =>
    runStanding(args, { env: { STANDING_HOME: home, STANDING_KEY: adminKey } });
  return { ...running, ...createTestClient(url, adminKey), url, home, adminKey, cli: runCli };
}

export function createTestClient(url, key) {
  const sendRequest = async (method, path, body) => {
    const response = await fetch(url + path, {
      method,
      headers: {
        'content-type': 'application/json',
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    return { status: response.status, headers: response.headers, body: await response.json() };
  };
  const sendGet = (path) => sendRequest('GET', path);
  const sendPost = (path, body) => sendRequest('POST', path, body);
  const requireSuccess = async (reply) => {
    const { status, body } = await reply;
    if (status >= 300) throw new Error(`HTTP ${status}: ${body.detail}`);
    return body;
  };
  const postCall = (agent_id, { scores, ...fields } = {}) =>
    sendPost('/v1/decide', {
      agent_id,
      session_id: 's1',
      tool: 'deploy',
      input: { scores },
      ...fields,
    });
  return {
    send: sendRequest,
    get: sendGet,
    post: sendPost,
    call: postCall,
    decide: (agent, fields) => requireSuccess(postCall(agent, fields)),
    override: (agent_id, action, fields) =>
      sendPost('/v1/overrides', {
        agent_id,
        scope: 'default',
        action,
        reason: 'Checked',
        ...fields,
      }),
    async events(agent) {
      const events = [];
      for (let cursor = '0'; cursor !== null;) {
        const page = await requireSuccess(
          sendGet(`/v1/agents/${encodeURIComponent(agent)}/events?limit=500&cursor=${cursor}`),
        );
        events.push(...page.items);
        cursor = page.next;
      }
      return events;
    },
    async withKey(request) {
      const created = await requireSuccess(sendPost('/v1/keys', { name: 'test', ...request }));
      return { ...createTestClient(url, created.key), key: created.key, id: created.id };
    },
  };
}

export const formatVerdict = ({ decision, reason }) => `${decision} ${reason.code}`;
