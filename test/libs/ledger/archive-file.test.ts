import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { writeArchive } from '../../../libs/ledger/src/archive/file.js';
import { waitUntil, createTempDirectory } from '../../support/processes.js';

it("keeps a stalled writer's lines out of the next writer's file", async () => {
  const directory = createTempDirectory();
  let resume;
  const resumed = new Promise((resolve) => (resume = resolve));
  async function* generateLines(text, gate) {
    await gate;
    yield text;
  }
  const stalled = writeArchive(directory, generateLines('stalled\n', resumed)).catch(
    ({ code }) => code,
  );
  await waitUntil(() => expect(readdirSync(directory)).toHaveLength(1));
  const path = await writeArchive(directory, generateLines('next\n'));
  resume();

  expect(await stalled).toBe('ENOENT');
  expect(gunzipSync(readFileSync(path)).toString()).toBe('next\n');
  expect(readdirSync(directory)).toEqual([basename(path)]);
});
