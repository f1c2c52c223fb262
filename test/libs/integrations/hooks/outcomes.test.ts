import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HookRequestError, handleHookPayload } from '#integrations/hooks';
import { createTempDirectory } from '../../../support/processes.js';
import { startService } from '../../../support/service.js';
import { dialects } from './support.js';

const rejection = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const userReject = { permissionDecision: { decision: 'reject', source: 'user_reject' } };

let service;
beforeAll(async () => (service = await startService()));

/** Runs the hook's logic in process against `service`, and lists the requests that it accepted. */
function openSession(client, overrides = {}) {
  const home = createTempDirectory();
  const transcriptPath = join(home, 'session.jsonl');
  const requests = [];
  const createSender = (path) => async (request) => {
    if (JSON.stringify(request).length > 8 * 1024 * 1024) throw new HookRequestError(413, path);
    const { status, body } = await service.post(path, request);
    if (status !== 200) throw new HookRequestError(status, body.detail);
    requests.push(request);
    return body;
  };
  const context = {
    home,
    client,
    canReadTranscripts: true,
    getProfile: () => ({ agent_id: home.replaceAll('/', '-'), skip_prompts: 'none' }),
    service: {
      decide: createSender('/v1/decide'),
      recordOutcome: createSender('/v1/outcomes'),
      recordInstruction: createSender('/v1/instructions'),
    },
    ...overrides,
  };
  const { buildPayload, shell, event } = dialects[client];
  const sendEvent = (eventType, { extra, ...fields } = {}) => {
    const call = { tool: shell, input: { command: 'touch a' }, id: 'c1' };
    const payload = {
      ...buildPayload(eventType, { session: 's1', cwd: home, ...call, ...fields }),
      ...(/claude|codex/.test(client) && { permission_mode: 'default' }),
      transcript_path: transcriptPath,
      ...extra,
    };
    return handleHookPayload(() => context, client, payload, event?.[eventType]);
  };
  const appendEntry = (entry, path = transcriptPath) => {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, `${JSON.stringify(entry)}\n`);
  };
  const summarizeRequests = () => requests.map(({ outcome, task }) => outcome ?? task ?? 'call');
  return { home, requests, sendEvent, appendEntry, summarizeRequests };
}

const createClaudeResult = (content, fields, is_error = true) => ({
  type: 'user',
  message: { content: [{ type: 'tool_result', tool_use_id: 'c1', content, is_error }] },
  toolUseResult: `Error: ${content}`,
  ...fields,
});

test.each([
  ['claude', 'default', true],
  ['claude', 'acceptEdits', true],
  ['claude', 'plan', true],
  ['claude', 'auto', false],
  ['claude', 'dontAsk', false],
  ['claude', 'bypassPermissions', false],
  ['claude', 'constructor', undefined],
  ['codex', 'bypassPermissions', false],
  ['gemini', undefined, undefined],
])('%s in the mode %s sends attended=%s', async (client, permission_mode, expected) => {
  const { sendEvent, requests } = openSession(client);
  await sendEvent('call', { extra: { permission_mode } });
  expect(requests.map(({ attended }) => attended)).toEqual([expected]);
});

test.each([
  ['a No', rejection, { toolDenialKind: 'user-rejected' }, ['blocked']],
  ['a No with text', rejection, { ...userReject, userFeedback: 'Keep it' }, ['blocked', 'Keep it']],
  [
    "an SDK host's No",
    'Keep it',
    { ...userReject, holdsPersonsWords: true },
    ['blocked', 'Keep it'],
  ],
  [
    "an older client's No",
    `${rejection} To tell you how to proceed, the user said:\nKeep it`,
    {},
    ['blocked', 'Keep it'],
  ],
  [
    'a headless refusal',
    rejection,
    {
      toolDenialKind: 'user-rejected',
      permissionDecision: { decision: 'reject', source: 'config' },
    },
    [],
  ],
  ['an interrupt', rejection, { toolDenialKind: 'interrupted' }, []],
  ['output that quotes a No', `Exit code 1\n${rejection}`, {}, []],
  ['an accepted call', rejection, { permissionDecision: { decision: 'accept' } }, []],
])(
  'Claude Code: %s is recorded once, before the next prompt',
  async (_, text, fields, expected) => {
    const { sendEvent, appendEntry, summarizeRequests } = openSession('claude');
    await sendEvent('call');
    appendEntry(createClaudeResult(text, fields));
    await sendEvent('prompt', { prompt: 'Next' });
    await sendEvent('call', { id: 'c2' });
    expect(summarizeRequests()).toEqual(['call', ...expected, 'Next', 'call']);
  },
);

test.each([
  ['on-request', 'workspace-write', 'user', true],
  ['untrusted', 'danger-full-access', 'user', true],
  ['on-request', 'danger-full-access', 'user', false],
  ['on-request', 'workspace-write', 'auto_review', false],
])(
  'Codex with %s, %s and the reviewer %s sends attended=%s',
  async (policy, type, reviewer, expected) => {
    const { sendEvent, appendEntry, requests } = openSession('codex');
    const payload = {
      approval_policy: policy,
      approvals_reviewer: reviewer,
      sandbox_policy: { type },
    };
    appendEntry({ type: 'turn_context', payload });
    await sendEvent('call');
    appendEntry({ padding: ' '.repeat(3 * 1024 * 1024) });
    await sendEvent('call', { id: 'c2' });
    expect(requests.map(({ attended }) => attended)).toEqual([expected, expected]);
  },
);

test("an MCP tool's error is not a No", async () => {
  const { sendEvent, appendEntry, summarizeRequests } = openSession('claude');
  await sendEvent('call', { tool: 'mcp__notes__list_notes' });
  appendEntry(createClaudeResult(rejection));
  await sendEvent('call', { id: 'c2' });
  expect(summarizeRequests()).toEqual(['call', 'call']);
});

test("a sub-agent's No is read from its own transcript when the turn stops", async () => {
  const { home, sendEvent, appendEntry, requests } = openSession('claude');
  await sendEvent('call', { extra: { agent_id: 'a1' } });
  const entry = createClaudeResult(rejection, { ...userReject, userFeedback: 'Keep it' });
  appendEntry(entry, join(home, 'session', 'subagents', 'agent-a1.jsonl'));
  await sendEvent('stop', { extra: { hook_event_name: 'Stop' } });
  expect(requests.slice(1)).toMatchObject([{ outcome: 'blocked' }, { task_author: 'user' }]);
});

test('a context without canReadTranscripts ignores the transcript', async () => {
  const session = openSession('claude', { canReadTranscripts: false });
  await session.sendEvent('call');
  session.appendEntry(createClaudeResult(rejection, userReject));
  await session.sendEvent('call', { id: 'c2' });
  expect(session.summarizeRequests()).toEqual(['call', 'call']);
});

test.each([
  ['declined', 'Wall time: 0.1 seconds\naborted by user', ['blocked']],
  ['declined', 'patch rejected by user', ['blocked']],
  ['declined', 'writing outside of the project; rejected by user approval settings', []],
  ['completed', 'rejected by user', []],
])('Codex: a %s call with the output %j records %j', async (status, output, expected) => {
  const { sendEvent, appendEntry, summarizeRequests } = openSession('codex');
  await sendEvent('call');
  appendEntry({ payload: { type: 'item_completed', item: { id: 'c1', status } } });
  appendEntry({ payload: { type: 'function_call_output', call_id: 'c1', output } });
  await sendEvent('call', { id: 'c2' });
  expect(summarizeRequests()).toEqual(['call', ...expected, 'call']);
});

test.each([
  ['claude', 'executed', { tool_response: { stdout: 'Text' } }],
  ['claude', 'failed', { hook_event_name: 'PostToolUseFailure', error: 'Text' }],
  ['codex', 'executed', { tool_response: 'Text' }],
  ['gemini', 'failed', { tool_response: { llmContent: 'Output: Text\nExit Code: 3' } }],
  ['copilot', 'executed', { toolResult: { textResultForLlm: 'Text with exit code 0>' } }],
  ['copilot', 'failed', { toolResult: { textResultForLlm: 'Text with exit code 3>' } }],
  ['cursor', 'executed', { tool_output: 'Text' }],
  ['cursor', 'failed', { hook_event_name: 'postToolUseFailure', error_message: 'Text' }],
])('%s sends the outcome %s with its result', async (client, outcome, extra) => {
  const { sendEvent, requests } = openSession(client);
  await sendEvent('call');
  await sendEvent('result', { extra });
  expect(requests[1].outcome).toBe(outcome);
  expect(JSON.stringify(requests[1].result)).toContain('Text');
});

test('sends the start and the end of a result that exceeds the body limit', async () => {
  const { sendEvent, requests } = openSession('claude');
  await sendEvent('call');
  const stdout = `First${' '.repeat(9 * 1024 * 1024)}Last`;
  await sendEvent('result', { extra: { tool_response: { stdout } } });
  expect(requests[1].result.split(/\s+/)).toEqual(['First', 'Last']);
});
