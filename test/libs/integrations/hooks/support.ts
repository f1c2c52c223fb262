import { execFileSync } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { spawnProcess, standingBin, createTempDirectory } from '../../../support/processes.js';
import { createUniqueName } from '../../../support/service.js';

export const runGit = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    stdio: 'pipe',
  });

export function createRepository(...path) {
  const directory = join(...path);
  mkdirSync(join(directory, 'src'), { recursive: true });
  runGit(directory, 'init');
  runGit(directory, 'commit', '--allow-empty', '-m', 'Start');
  return directory;
}

const createClaudeDialect = (names, shell, hasIds) => ({
  shell,
  buildPayload: (eventType, { session, cwd, prompt, tool, input, id }) => ({
    hook_event_name: names[eventType],
    session_id: session,
    cwd,
    prompt,
    tool_name: tool,
    tool_input: input,
    tool_use_id: hasIds ? id : undefined,
  }),
});

const claude = {
  ...createClaudeDialect(
    {
      start: 'SessionStart',
      prompt: 'UserPromptSubmit',
      call: 'PreToolUse',
      result: 'PostToolUse',
    },
    'Bash',
    true,
  ),
  parseOutput: ({ hookSpecificOutput: output, systemMessage }) => [
    output?.permissionDecision,
    output?.permissionDecisionReason,
    systemMessage,
  ],
};

/** Each client's payload format, and the output fields for the verdict and both messages. */
export const dialects = {
  claude,
  codex: claude,
  gemini: {
    ...createClaudeDialect(
      { start: 'SessionStart', prompt: 'BeforeAgent', call: 'BeforeTool', result: 'AfterTool' },
      'run_shell_command',
      false,
    ),
    parseOutput: ({ decision, reason, systemMessage }) => [decision, reason, systemMessage],
  },
  cursor: {
    shell: 'Shell',
    buildPayload: (eventType, { session, cwd, prompt, tool, input, id }) => ({
      hook_event_name: {
        start: 'sessionStart',
        prompt: 'beforeSubmitPrompt',
        call: 'preToolUse',
        result: 'postToolUse',
      }[eventType],
      conversation_id: session,
      generation_id: 'g1',
      workspace_roots: [cwd],
      cwd: '',
      prompt,
      tool_name: tool,
      tool_input: input,
      tool_use_id: id && `${id}\n1`,
    }),
    parseOutput: ({ permission, agent_message, user_message }) => [
      permission === 'allow' ? undefined : permission,
      agent_message,
      user_message,
    ],
  },
  copilot: {
    shell: 'bash',
    event: {
      start: 'sessionStart',
      prompt: 'userPromptSubmitted',
      call: 'preToolUse',
      result: 'postToolUse',
    },
    buildPayload: (_eventType, { session, cwd, prompt, tool, input }) => ({
      sessionId: session,
      cwd,
      prompt,
      toolName: tool,
      toolArgs: input,
    }),
    parseOutput: (output, stderr) => [
      output.permissionDecision,
      output.permissionDecisionReason,
      stderr || undefined,
    ],
  },
};

/** Creates a session of `client` with a unique agent id. `command` precedes the `hook` argument. */
export function createSession(client, settings, command = [process.execPath, standingBin]) {
  const home = settings?.HOME ?? realpathSync(createTempDirectory());
  const cwd = createRepository(home, 'shop');
  const agent = createUniqueName();
  const env = { HOME: home, STANDING_AGENT_ID: agent, ...settings };
  const dialect = dialects[client];

  async function sendRaw(input, { args = [], env: extraEnv } = {}) {
    const result = await spawnProcess(command[0], [...command.slice(1), 'hook', client, ...args], {
      input,
      cwd,
      env: { ...env, ...extraEnv },
    }).ended;
    const [verdict, agentMessage, userMessage] = dialect.parseOutput(
      JSON.parse(result.stdout || '{}'),
      result.stderr,
    );
    return { ...result, verdict, agentMessage, userMessage };
  }
  const buildPayload = (eventType, { extra, ...fields } = {}) => ({
    ...dialect.buildPayload(eventType, { session: 's1', cwd, ...fields }),
    ...extra,
  });
  const sendEvent = (eventType, { env, ...fields } = {}) =>
    sendRaw(JSON.stringify(buildPayload(eventType, fields)), {
      env,
      args: dialect.event && [dialect.event[eventType]],
    });
  const createShellSender = (eventType) => (command, fields) =>
    sendEvent(eventType, {
      tool: dialect.shell,
      input: { command },
      id: createUniqueName('call'),
      ...fields,
    });
  return {
    home,
    cwd,
    agent,
    env,
    sendRaw,
    buildPayload,
    sendEvent,
    call: createShellSender('call'),
    reportResult: createShellSender('result'),
  };
}
