import { hash } from 'node:crypto';
import pg from 'pg';

const computeSha256 = (text) => hash('sha256', text);
export const findMarker = (text) => /mark-\d+/.exec(text)?.[0];

/** Reads every event, and checks each chain as docs/ledger.md describes it. */
export async function readLedger(databaseUrl, fail) {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  const { rows } = await client.query(
    'SELECT root, body::text, text, salt, hash FROM ledger ORDER BY root, seq, id',
  );
  const { rows: heads } = await client.query('SELECT id, hash FROM agents');
  await client.end();

  const lastEvents = new Map();
  const events = rows.map(({ root, body, text, salt, hash }) => {
    const event = { ...JSON.parse(body), root, hash, text, requestMark: findMarker(text) };
    const previous = lastEvents.get(root) ?? { seq: 0, at: 0, hash: '' };
    const digest = text === null ? '' : computeSha256(salt + text);
    const follows = event.seq === previous.seq + 1 && event.at >= previous.at;
    if (!follows || hash !== computeSha256(`${previous.hash}\n${digest}\n${body}`)) {
      fail('broken chain', `${root} at ${event.seq}`);
    }
    lastEvents.set(root, event);
    return event;
  });
  for (const { id, hash } of heads) {
    if (lastEvents.get(id)?.hash !== hash) fail('broken chain', `${id} does not end at its head`);
  }
  return {
    events,
    byId: new Map(events.map((event) => [event.id, event])),
    byAbout: Map.groupBy(events, ({ about }) => about),
  };
}
