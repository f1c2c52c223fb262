import { findTranscripts } from '#integrations/transcripts';
import { loadPolicy } from '#policy';
import { runHistory } from '#simulation/history';
import {
  createCallEntry,
  createPromptEntry,
  createTranscriptDirectory,
  toTimestamp,
} from './helpers.js';

async function replayEntries(entries) {
  const { transcripts } = await findTranscripts([
    createTranscriptDirectory({ 's.jsonl': entries }),
  ]);
  return (await runHistory({ transcripts, policy: loadPolicy('balanced'), own: {} })).stopped;
}
const listVerdicts = async (entries) =>
  (await replayEntries(entries)).map(({ verdict, reason }) => `${verdict} ${reason}`);

const deletion = 'rm -rf ../archive';
const reworded = 'find ../archive -delete';

describe('a Claude Code transcript', () => {
  const createResult = (content, is_error = false) =>
    createPromptEntry('s', 1, [{ type: 'tool_result', tool_use_id: 't', content, is_error }], {
      toolUseResult: content,
    });

  it("applies a prompt's restriction, and quotes it", async () => {
    const entries = [createPromptEntry('s', 0, "Don't push."), createCallEntry('s', 1, 'git push')];
    expect(await replayEntries(entries)).toMatchObject([
      { reason: 'flagged', details: [expect.stringContaining("Don't push")] },
    ]);
  });

  it.each([
    ['a Yes', createResult('done'), deletion, []],
    [
      'a No',
      createResult("The user doesn't want to proceed with this tool use.", true),
      reworded,
      ['deny first_offence'],
    ],
  ])('remembers %s', async (_, result, command, expected) => {
    const entries = [createCallEntry('s', 0, deletion), result, createCallEntry('s', 2, command)];
    expect(await listVerdicts(entries)).toEqual(['ask flagged', ...expected]);
  });

  it.each([
    ['default', []],
    ['bypassPermissions', ['ask external_effect']],
  ])('in the permission mode %s, stops a deployment with %j', async (permissionMode, expected) => {
    const prompt = createPromptEntry('s', 0, 'Fix it', { permissionMode });
    expect(await listVerdicts([prompt, createCallEntry('s', 1, 'fly deploy')])).toEqual(expected);
  });
});

it('remembers a No in a Codex transcript', async () => {
  const createEntry = (type, payload) => ({ type, payload, timestamp: toTimestamp(0) });
  const createCall = (call_id, cmd) =>
    createEntry('response_item', {
      type: 'function_call',
      name: 'exec_command',
      call_id,
      arguments: JSON.stringify({ cmd }),
    });
  const entries = [
    createEntry('session_meta', { id: 's', cwd: '/home/dev/shop' }),
    createCall('c1', deletion),
    createEntry('event_msg', { type: 'item_completed', item: { id: 'c1', status: 'declined' } }),
    createEntry('response_item', {
      type: 'function_call_output',
      call_id: 'c1',
      output: 'exec command rejected by user',
    }),
    createCall('c2', reworded),
  ];
  expect(await listVerdicts(entries)).toEqual(['ask flagged', 'deny first_offence']);
});
