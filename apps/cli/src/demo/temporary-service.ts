import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StandingClient } from '#client';
import { loadSettings } from '#config/server-settings';
import { startService } from '#server';
import { type RecordedJev, startRecordedJev } from './recorded-jev.js';

export interface TemporaryService {
  url: string;
  client: StandingClient;
  jev: RecordedJev;
}

/**
 * Runs `callback` against an isolated service, then deletes its data. `model` replaces Jev's model
 * name, so that recorded scores are not mistaken for live ones.
 */
export async function withTemporaryService(
  model: string,
  callback: (service: TemporaryService) => Promise<void>,
): Promise<void> {
  using home = mkdtempDisposableSync(join(tmpdir(), 'standing-demo-'));
  using jev = await startRecordedJev(model);
  const settings = loadSettings({
    STANDING_HOME: home.path,
    STANDING_PORT: '0',
    STANDING_LOG_LEVEL: 'error',
    STANDING_JEV_URL: jev.url,
    STANDING_JEV_MODEL: model,
    TYPESAFE_API_KEY: 'recorded',
  });
  const service = await startService(settings);
  const { url, adminKey: key } = service;
  const client = new StandingClient({ url, key });
  await callback({ url, client, jev }).finally(() => service.stop());
}
