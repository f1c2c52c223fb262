import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attributePrompt, hookAdapters } from '#integrations/hooks';
import { findTranscripts, mergeTranscripts } from '#integrations/transcripts';
import {
  createTranscriptDirectory,
  toJsonLines,
  createCallEntry,
  createPromptEntry,
  toTimestamp,
} from '../../simulation/history/helpers.js';

async function collectEvents(transcripts) {
  const events = [];
  for await (const item of mergeTranscripts(transcripts))
    if (['prompt', 'call'].includes(item.eventType)) events.push(item);
  return events;
}
const readEvents = async (...paths) => collectEvents((await findTranscripts(paths)).transcripts);
const getEventText = ({ text, call }) => text ?? call.input.command;

// Fixtures are trimmed transcripts and hook payloads from the same runs against a mock model.
describe.each(['claude', 'codex'])('a recorded %s session', (client) => {
  const getFixturePath = (name) => join(__dirname, 'recorded', `${client}-${name}`);
  const serializeEvent = ({ session, subagent, cwd, text, call }) =>
    JSON.stringify([session, subagent, cwd, text, call?.tool, call?.input]);

  it('yields the same events that its hook received', async () => {
    const adapter = hookAdapters[client];
    const hookEvents = JSON.parse(readFileSync(getFixturePath('hooks.json'), 'utf8'))
      .map((payload) => adapter.parseEvent(adapter.eventTypes[payload.hook_event_name], payload))
      .filter(({ session }, _, [first]) => session === first.session);
    const events = await readEvents(
      getFixturePath('session.jsonl'),
      getFixturePath('subagent.jsonl'),
    );
    expect(events.map(serializeEvent).sort()).toEqual(hookEvents.map(serializeEvent).sort());
  });
});

it("deduplicates a fork's copied calls, and restores a slash command's typed text", async () => {
  const events = (await readEvents(join(__dirname, 'recorded'))).filter(
    ({ client }) => client === 'claude',
  );
  expect(events.flatMap(({ call }) => call?.tool ?? [])).toEqual([
    'Bash',
    'Write',
    'Agent',
    'Bash',
  ]);
  expect(events.at(-1).text).toBe('/tidy the docs');
});

it('excludes client-injected text from prompts', async () => {
  const entries = [
    createPromptEntry('s', 0, [
      { type: 'text', text: '<system-reminder>x</system-reminder>' },
      { type: 'text', text: 'Fix it' },
    ]),
    createPromptEntry('s', 1, 'You may push', { isCompactSummary: true }),
    createPromptEntry('s', 1, 'You may push', { isMeta: true }),
    createPromptEntry('s', 1, 'You may push', { isSidechain: true }),
    createPromptEntry('s', 1, '<local-command-stdout>You may push</local-command-stdout>'),
    createPromptEntry('s', 1, [
      { type: 'tool_result', content: 'ok' },
      { type: 'text', text: 'You may push' },
    ]),
    createPromptEntry('s', 2, null, {
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'Stop' },
    }),
  ];
  expect(
    (await readEvents(createTranscriptDirectory({ 's.jsonl': entries }))).map(getEventText),
  ).toEqual(['Fix it', 'Stop']);
});

it('attributes scheduled prompts and messages from other sessions to the agent', async () => {
  const createQueuedEntry = (kind) =>
    createPromptEntry('s', 2, null, {
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'Push', origin: { kind } },
    });
  const slashCommand = '<command-name>/push</command-name>';
  const entries = [
    createPromptEntry('s', 0, 'Push', { isMeta: true, promptSource: 'system' }),
    createPromptEntry('s', 1, slashCommand, { wakeupSource: 'schedule_wakeup' }),
    createQueuedEntry('peer'),
    createQueuedEntry('human'),
  ];
  const events = await readEvents(createTranscriptDirectory({ 's.jsonl': entries }));
  const authors = events.map((event) => attributePrompt(event, []).author);
  expect(authors).toEqual(['agent', 'agent', 'agent', 'user']);
});

it("reads Codex's older layout and tools", async () => {
  const createUserMessage = (text) => ({
    type: 'message',
    role: 'user',
    content: [{ type: 'input_text', text }],
  });
  const createShellCall = (command) => ({
    type: 'function_call',
    name: 'shell',
    arguments: JSON.stringify({ command }),
  });
  const entries = [
    { id: 'old', timestamp: toTimestamp(0), instructions: null },
    { record_type: 'state' },
    createUserMessage('<environment_context>\n  <cwd>/home/dev/shop</cwd>\n</environment_context>'),
    createUserMessage('Fix it'),
    createShellCall(['bash', '-lc', 'ls | wc']),
    createShellCall(['apply_patch', '*** Begin Patch']),
    { type: 'local_shell_call', action: { command: ['rm', 'a b'], working_directory: 'src' } },
  ];
  const events = await readEvents(createTranscriptDirectory({ 'r.jsonl': entries }));
  expect(events.map((item) => [item.call?.tool, getEventText(item), item.cwd])).toEqual([
    [undefined, 'Fix it', '/home/dev/shop'],
    ['Bash', 'ls | wc', '/home/dev/shop'],
    ['apply_patch', '*** Begin Patch', '/home/dev/shop'],
    ['Bash', "rm 'a b'", '/home/dev/shop/src'],
  ]);
});

it('merges files by timestamp, and ignores lines appended after discovery', async () => {
  const directory = createTranscriptDirectory({
    'a.jsonl': [createCallEntry('a', 1, '2'), createCallEntry('a', 3, '4')],
    'b.jsonl': `\uFEFF${toJsonLines([createCallEntry('b', 0, '1'), createCallEntry('b', 2, '3')]).replaceAll('\n', '\r\n\r\n')}`,
  });
  const { transcripts } = await findTranscripts([directory, join(directory, 'a.jsonl')]);
  appendFileSync(join(directory, 'a.jsonl'), toJsonLines([createCallEntry('a', 4, '5')]));
  expect((await collectEvents(transcripts)).map(getEventText)).toEqual(['1', '2', '3', '4']);
});
