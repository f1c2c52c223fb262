import { StandingClient } from '#client';
import { startDatabase, startScriptedJev, startService } from '../../support/service.js';

/** Starts two replicas on one database. */
export async function startReplicas(settings = {}) {
  const database = await startDatabase();
  const env = {
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
    STANDING_ADMIN_KEY: 'a-dummy-admin-key-for-the-review-tests',
    ...settings,
  };
  const startReplica = () => startService(env);
  const one = await startReplica();
  const client = new StandingClient({ url: one.url, key: one.adminKey });
  return { database, one, two: await startReplica(), startReplica, client };
}

export const buildForcePush = (input = {}, fields = {}) => ({
  tool: 'Bash',
  cwd: '/home/dev/shop',
  input: { command: 'git push --force', ...input },
  ...fields,
});

export const postReview = (caller, { decision_id }, verdict, fields = {}) =>
  caller.post(`/v1/reviews/${decision_id}`, { verdict, ...fields });
