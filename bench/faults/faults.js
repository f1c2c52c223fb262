import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from './helpers.js';
import { Client } from './workload.js';

const waitingForStandby = `SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'`;

const createJevFault =
  (mode) =>
  async ({ jev, random }) => {
    const before = jev.faultCount;
    jev.mode = mode;
    await waitUntil('a request to Jev', () => jev.faultCount > before);
    await sleep(random.nextInt(500));
    jev.mode = 'normal';
  };

/**
 * A commit whose replication wait is interrupted exists only on the primary, and a failover loses
 * it. The workload pauses, because any other commit would block on the standby and mask this.
 */
async function simulateLostCommit({ database, workload, caller, history, random }) {
  workload.isPaused = true;
  await waitUntil('the load to pause', () => workload.busyClients === 0);
  database.replication.setTarget(undefined);
  const client = new Client(caller, random.nextInt(1e9));
  const calls = caller.listLive().map((replica) => {
    const who = { agent_id: `lone-${client.random.nextInt(1e9)}`, scope: 'default' };
    return [replica, 'decide', '/v1/decide', client.buildCall(who, 'git status', true)];
  });
  const sendAll = () => Promise.all(calls.map((call) => caller.send(...call)));
  void sendAll();
  await waitUntil('a commit to wait', async () => (await database.query(waitingForStandby)).length);
  await sleep(300);
  if (random.chance(0.25)) await database.crashAndRestart('SIGQUIT', { isReplicating: false });
  else {
    await database.query(`
      SELECT CASE WHEN row_number() OVER () % 2 = ${random.nextInt(2)}
        THEN pg_cancel_backend(pid) ELSE pg_terminate_backend(pid) END
      FROM (${waitingForStandby}) AS waiting`);
  }
  await Promise.race([sendAll(), sleep(1_000)]);
  const count = `SELECT count(*)::int AS events FROM ledger WHERE root LIKE 'lone-%'`;
  const [[primary], [standby]] = await Promise.all(
    [database.primary, database.standby].map((node) => database.query(count, node)),
  );
  history.push({ kind: 'local-commits', events: primary.events - standby.events });
  await database.promote();
  workload.isPaused = false;
}

/** Each fault resolves after recovery, except `kill-replica`, whose replica restarts concurrently. */
export const faults = {
  async 'kill-replica'({ caller, random }) {
    await waitUntil('two replicas', () => caller.listLive().length >= 2);
    await random.pick(caller.listLive()).kill();
  },
  'crash-database': ({ database, random }) =>
    database.crashAndRestart(random.pick(['SIGKILL', 'SIGQUIT'])),
  'promote-standby': ({ database }) => database.promote(),
  'promote-after-local-commit': simulateLostCommit,
  async 'cut-commits'({ database, history }) {
    for (const moment of ['sent', 'done', 'sent', 'done', 'sent', 'done']) {
      let statement;
      database.clientProxy.cutCommit(moment, (text) => (statement = text));
      await waitUntil('a commit to cut', () => statement);
      history.push({ kind: 'cut', moment, marks: statement.match(/mark-\d+/g) ?? [] });
    }
  },
  'flush-redis': ({ redis }) => redis.flush(),
  async 'stop-redis'({ redis, random }) {
    await redis.stop();
    await sleep(200 + random.nextInt(1_500));
    await redis.start();
  },
  'jev-hangs': createJevFault('hang'),
  'jev-talks-nonsense': createJevFault('malformed'),
};

/** Returns shuffled rounds of all fault kinds, so that a short run includes each. */
export function scheduleFaults(random, count) {
  const kinds = [];
  while (kinds.length < count) kinds.push(...random.shuffle(Object.keys(faults)));
  return kinds.slice(0, count);
}
