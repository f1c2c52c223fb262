import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { resolvePackagePath } from '#config/installation';
import type { CallResult, HookEvent, HookEventOrigin } from '#integrations/hooks';
import { convertAskToDeny, createFailureAnswer, governHookEvent } from '#integrations/hooks';
import type { OpenCodeConfig, PermissionEventProperties } from './opencode-permissions.js';
import { OpenCodePermissions } from './opencode-permissions.js';
import { createRemoteContext, startWaitMs } from './remote.js';

interface Host {
  directory: string;
  client?: {
    tui: { showToast(toast: { body: { message: string; variant: string } }): Promise<unknown> };
  };
}

type Args = Record<string, unknown>;

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Part extends Call {
  type: string;
  text?: string;
  /** Added by OpenCode, such as the content of a file that the prompt names. */
  synthetic?: boolean;
  state?: { status: string; input: Args; error?: string };
}

interface BusEvent {
  type: string;
  properties: { info?: { id: string; parentID?: string }; part?: Part } & PermissionEventProperties;
}

/** An MCP tool's result has `content` in place of `output`. */
interface ToolOutput {
  output?: string;
  content?: unknown;
  metadata?: { exit?: number | null };
}

interface Hooks {
  config(config: OpenCodeConfig): Promise<void>;
  event(input: { event: BusEvent }): Promise<void>;
  'command.execute.before'(input: {
    sessionID: string;
    command: string;
    arguments: string;
  }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { parts: Part[] }): Promise<void>;
  'experimental.chat.system.transform'(
    input: { sessionID?: string },
    output: { system: string[] },
  ): Promise<void>;
  'tool.execute.before'(input: Call, output: { args: Args }): Promise<void>;
  'tool.execute.after'(input: Call & { args?: Args }, output?: ToolOutput): Promise<void>;
}

/** Spawns `node`, because OpenCode's own runtime cannot run the service. */
async function startService(): Promise<void> {
  const command = [resolvePackagePath('bin', 'standing.js'), 'start'];
  await promisify(execFile)('node', command, { timeout: startWaitMs });
}

export function Standing({ directory, client }: Host): Promise<Hooks> {
  const permissions = new OpenCodePermissions();
  const parents = new Map<string, string>();
  /** Sessions whose next message is a command's template, which may contain shell output. */
  const expandingSessions = new Set<string>();
  /** By session, until its next prompt. */
  const reminders = new Map<string, Promise<string | undefined>>();
  const getOrigin = (session: string): HookEventOrigin => ({
    session,
    parentSession: parents.get(session),
    cwd: directory,
  });

  async function handleEvent(event: HookEvent): Promise<void> {
    const { agentMessage, userMessage } = await governHookEvent(
      createRemoteContext(process.env, 'opencode', startService),
      event,
    ).then(convertAskToDeny, (error: unknown) => createFailureAnswer(event.eventType, error));
    // Fails if OpenCode runs without its TUI.
    if (userMessage)
      client?.tui.showToast({ body: { message: userMessage, variant: 'warning' } }).catch(() => {});
    if (agentMessage) throw new Error(agentMessage);
  }

  /** A failure is left to the session's next prompt or call, which reports it. */
  async function loadReminder(session: string): Promise<string | undefined> {
    const context = createRemoteContext(process.env, 'opencode', startService);
    const event: HookEvent = { ...getOrigin(session), eventType: 'start', isCompaction: true };
    return (await governHookEvent(context, event).catch(() => undefined))?.agentContext;
  }

  const reportResult = (
    { tool, sessionID, callID: id }: Call,
    input: Args,
    callResult: CallResult,
  ): Promise<void> =>
    handleEvent({
      ...getOrigin(sessionID),
      eventType: 'result',
      call: { tool, input, id },
      ...callResult,
    });

  return Promise.resolve({
    config(config) {
      permissions.config = config;
      return Promise.resolve();
    },
    async event({ event: { type, properties } }) {
      const { info, part } = properties;
      permissions.handleEvent(type, properties);
      if (type.startsWith('session.') && info?.parentID) {
        parents.set(info.id, info.parentID);
      } else if (type === 'session.created' && info) {
        await handleEvent({ ...getOrigin(info.id), eventType: 'start' });
      } else if (part?.state?.status === 'error') {
        // OpenCode skips `tool.execute.after` for a call that throws, including a blocked one.
        const { input, error = '' } = part.state;
        const callResult = permissions.toErrorResult(part.tool, part.callID, error);
        if (callResult) await reportResult(part, input, callResult);
      }
    },
    'command.execute.before'({ sessionID, command, arguments: args }) {
      expandingSessions.add(sessionID);
      const text = `/${command} ${args}`.trim();
      return handleEvent({ ...getOrigin(sessionID), eventType: 'prompt', text });
    },
    'chat.message'({ sessionID }, { parts }) {
      reminders.delete(sessionID);
      const userParts = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      const text = userParts.map((part) => part.text).join('\n');
      const isAutomated = expandingSessions.delete(sessionID);
      return handleEvent({ ...getOrigin(sessionID), eventType: 'prompt', text, isAutomated });
    },
    // The system prompt is rebuilt for each request, so it survives a resume and a compaction.
    async 'experimental.chat.system.transform'({ sessionID }, { system }) {
      if (!sessionID) return;
      if (!reminders.has(sessionID)) reminders.set(sessionID, loadReminder(sessionID));
      const reminder = await reminders.get(sessionID);
      if (reminder) system.push(reminder);
    },
    'tool.execute.before': ({ tool, sessionID, callID: id }, { args }) =>
      handleEvent({
        ...getOrigin(sessionID),
        attended: permissions.isAttended(tool),
        eventType: 'call',
        call: { tool, input: args, id },
      }),
    'tool.execute.after': (call, { output, content, metadata } = {}) =>
      reportResult(call, call.args ?? {}, {
        outcome: metadata?.exit ? 'failed' : 'executed',
        result: output ?? content,
      }),
  });
}
