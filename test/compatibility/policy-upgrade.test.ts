import { startService } from '../support/service.js';
import { expected, restoreDatabaseDump, restoreUserFiles } from './fixtures.js';

jest.setTimeout(120_000);

// In format 1, STANDING_POLICY applied balanced@2, and an admin then switched to payments@3.
async function restoreState() {
  const [{ home }, database] = [await restoreUserFiles(), await restoreDatabaseDump()];
  return { database, env: { STANDING_HOME: home, STANDING_DATABASE_URL: database.url } };
}

async function getLabelAfterStart(env, action?) {
  const service = await startService(env);
  const { label } = (await service.get('/v1/policies/current')).body;
  await action?.(service);
  await service.stop();
  return label;
}

it("keeps an admin's switches through an upgrade, until STANDING_POLICY changes", async () => {
  const { env } = await restoreState();
  const switchToReleased = (service) =>
    service.post('/v1/policies/switch', { policy: expected.policyDigests.balanced });
  expect(await getLabelAfterStart(env, switchToReleased)).toBe('payments@3');
  expect(await getLabelAfterStart(env)).toBe('balanced@2');
  expect(await getLabelAfterStart({ ...env, STANDING_POLICY: 'r2r' })).toBe('r2r@1');
});

it('follows the new version of balanced if STANDING_POLICY made the last switch', async () => {
  const { env, database } = await restoreState();
  await database.query(`
    SET session_replication_role = replica;
    DELETE FROM ledger WHERE root = '.' AND type = 'policy' AND body->>'from_settings' IS NULL;
    RESET session_replication_role`);
  expect(await getLabelAfterStart(env)).toBe('balanced@3');
});
