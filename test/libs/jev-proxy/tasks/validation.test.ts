import { StandingClient } from '#client';
import { createAsk } from '#jev';
import { parseTask } from '#jev-proxy/tasks';

const baseUrl = 'http://127.0.0.1:1';

it.each([
  [{ apiKey: 'dummy', url: baseUrl }, /"url"/],
  [{ apiKey: 'dummy', baseURL: baseUrl }, /"baseURL"/],
  [{ apiKey: undefined, baseUrl }, /at apiKey/],
])('createAsk rejects %j', (settings, cause) => {
  expect(() => createAsk(settings)).toThrow(cause);
});

it('the client rejects a misspelled url option', () => {
  expect(() => new StandingClient({ baseUrl, key: 'dummy' } as object)).toThrow('baseUrl: no such');
});

const clean = 'task: t\nquestion: Is\u00a0it?\nrules:\n  - when: { value: true }\n    then: deny\n';

it.each(['\r', '\r\n'])('reads lines that end in %j', (end) => {
  expect(parseTask(clean.replaceAll('\n', end))).toEqual(parseTask(clean));
});

it.each([
  ['```yaml\n' + clean + '```', 'policy:1: a Markdown code fence'],
  [clean.replace('    then', '\u00a0 \u00a0 then'), 'policy:5: a non-breaking space'],
  [clean.replace('task: ', 'task:\u00a0'), 'policy:1: a non-breaking space'],
  [clean.replace('- ', '-\u00a0'), 'policy:4: a non-breaking space'],
  [Buffer.from(clean, 'utf16le').toString(), 'not UTF-8'],
  [clean.replace('value: true', 'context: &a { x: *a }'), 'an alias refers to what holds it'],
  [clean.replace('value: true', 'context: {}'), 'would match everything'],
])('reports the cause for %j', (text, cause) => {
  expect(() => parseTask(text)).toThrow(cause);
});
