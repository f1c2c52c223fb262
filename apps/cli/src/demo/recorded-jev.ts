import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface RecordedJev {
  url: string;
  /** Scores for the next request, by question id. A missing id scores 0. */
  scores: Record<string, number>;
  [Symbol.dispose](): void;
}

/** Serves Jev's wire format on loopback, so that the demo uses the real Jev client. */
export async function startRecordedJev(model: string): Promise<RecordedJev> {
  const server = createServer((request, response) => {
    json(request)
      .then((body) => {
        const answers = Object.keys((body as { questions: object }).questions).map((id) => [
          id,
          { type: 'noul', noul: recorded.scores[id] ?? 0 },
        ]);
        const usage = { input_tokens: null, output_tokens: null };
        response.setHeader('content-type', 'application/json');
        const reply = { model, answers: Object.fromEntries(answers) as object, usage };
        response.end(JSON.stringify(reply));
      })
      .catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const recorded: RecordedJev = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    scores: {},
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
  return recorded;
}
