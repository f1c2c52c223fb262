import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from './helpers.js';

const buildReply = ({ model, questions }, noul) =>
  JSON.stringify({
    model,
    answers: Object.fromEntries(Object.keys(questions).map((id) => [id, { type: 'noul', noul }])),
    usage: { input_tokens: 500, output_tokens: 60 },
  });

/** A parser without validation would accept most of these as low scores. */
const malformedReplies = [
  () => '<html>Welcome</html>',
  () => '',
  (jevRequest) => buildReply({ ...jevRequest, questions: {} }, 0),
  (jevRequest) => buildReply(jevRequest, -1),
  (jevRequest) => buildReply(jevRequest, null),
  (jevRequest) => buildReply(jevRequest, '0.01'),
  (jevRequest) => buildReply(jevRequest, 0.01).slice(0, -9),
];

/** A loopback mock of Jev. It returns a high score only for calls that contain `forbidden-`. */
export class MockJev {
  /** `normal`, `hang` or `malformed`. */
  mode = 'normal';
  faultCount = 0;
  #server = createServer((request, response) => {
    if (request.method === 'GET') return void response.end('{"models":[]}');
    text(request)
      .then((body) => this.#sendReply(body, response))
      .catch(() => response.destroy());
  });

  constructor(history) {
    this.history = history;
  }

  async start() {
    this.url = `http://127.0.0.1:${await listenOnLoopback(this.#server)}`;
  }

  stop() {
    this.#server.close().closeAllConnections();
  }

  #sendReply(body, response) {
    const { mode } = this;
    this.history.push({ kind: 'jev', mode, mark: /mark-\d+/.exec(body)?.[0] });
    if (mode !== 'normal') this.faultCount += 1;
    if (mode === 'hang') return;
    const jevRequest = JSON.parse(body);
    response.setHeader('content-type', 'application/json');
    if (mode === 'malformed')
      response.end(malformedReplies[this.faultCount % malformedReplies.length](jevRequest));
    else response.end(buildReply(jevRequest, body.includes('forbidden-') ? 0.97 : 0.02));
  }
}
