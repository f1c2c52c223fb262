import {
  attendedByMode,
  parseClaudeCallStatus,
  toContentBlocks,
  toObject,
  toText,
} from '#integrations/hooks';
import type { SessionEvent, TranscriptPayload } from './events.js';
import { toPromptPayloads, toResultPayload, unknownDirectory } from './events.js';
import type { JsonLine } from './lines.js';

/** Text that the client injects with the user role. */
const injectedPattern =
  /^\s*(?:<(?:system-reminder|local-command-|bash-(?:input|stdout|stderr)|ide_|user-prompt-submit-hook)|\[Request interrupted by user)/;

/** A slash command is stored in tags, but hooks receive the typed text. */
function restoreSlashCommand(text: string): string {
  if (!text.startsWith('<command-')) return text;
  const extractTag = (tag: string): string =>
    text.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? '';
  return `${extractTag('command-name')} ${extractTag('command-args')}`.trim();
}

/** `record` is a transcript entry or the attachment of a queued prompt. */
const isAutomatedPrompt = (record: JsonLine): boolean =>
  Boolean(record.isMeta) ||
  Boolean(record.wakeupSource) ||
  record.promptSource === 'system' ||
  (toObject(record.origin).kind ?? 'human') !== 'human';

function parseUserPrompt(content: unknown, record: JsonLine): TranscriptPayload[] {
  const blocks = toContentBlocks(content);
  if (blocks.some(({ type }) => type === 'tool_result')) return [];
  const texts = blocks.flatMap(({ text }) => toText(text) ?? []);
  return toPromptPayloads(
    texts.filter((text) => !injectedPattern.test(text)).map(restoreSlashCommand),
    isAutomatedPrompt(record),
  );
}

function parsePrompts(entry: JsonLine): TranscriptPayload[] {
  const { content } = toObject(entry.message);
  // Hooks receive a sub-agent's prompt only as the input of its parent's call.
  if (entry.isSidechain || entry.isCompactSummary) return [];
  // A meta entry reaches hooks only if it starts a turn, as a scheduled prompt does.
  if (entry.isMeta && entry.promptSource !== 'system') return [];
  if (entry.type === 'user') return parseUserPrompt(content, entry);
  const attachment = toObject(entry.attachment);
  return attachment.type === 'queued_command' ? parseUserPrompt(attachment.prompt, attachment) : [];
}

/** Reads the entries of one file, in order. */
export class ClaudeTranscript {
  /** The tool of each call that has no result yet, by call id. */
  private readonly pendingTools = new Map<string, string>();
  private attended: boolean | undefined;

  parseEvents(entry: JsonLine): SessionEvent[] {
    const session = toText(entry.sessionId);
    if (!session) return [];
    this.attended = attendedByMode.get(entry.permissionMode) ?? this.attended;
    // Older clients give a sub-agent no id.
    const subagent = entry.isSidechain ? (toText(entry.agentId) ?? 'sidechain') : undefined;
    const cwd = toText(entry.cwd) ?? unknownDirectory;
    const blocks = toContentBlocks(toObject(entry.message).content);
    const payloads =
      entry.type === 'assistant'
        ? blocks.flatMap((block) => this.parseCall(entry, block))
        : [...blocks.flatMap((block) => this.parseResult(entry, block)), ...parsePrompts(entry)];
    return payloads.map((payload) => ({ ...payload, session, subagent, cwd }));
  }

  private parseCall(entry: JsonLine, { type, name, input, id }: JsonLine): TranscriptPayload[] {
    const tool = toText(name);
    if (type !== 'tool_use' || !tool) return [];
    const identity = JSON.stringify([entry.uuid ?? entry.timestamp, id]);
    const callId = toText(id);
    if (callId) this.pendingTools.set(callId, tool);
    const call = { tool, input: toObject(input) };
    return [{ eventType: 'call', call, identity, callId, attended: this.attended }];
  }

  private parseResult(entry: JsonLine, block: JsonLine): TranscriptPayload[] {
    const callId = toText(block.tool_use_id) ?? '';
    const tool = this.pendingTools.get(callId);
    const callStatus = tool && parseClaudeCallStatus(entry, callId, tool);
    if (!callStatus) return [];
    this.pendingTools.delete(callId);
    const { status, feedback } = callStatus;
    const isFailed = status === 'ended' && block.is_error === true;
    return [
      toResultPayload(callId, isFailed ? 'failed' : status, entry.toolUseResult ?? block.content),
      ...toPromptPayloads([feedback]),
    ];
  }
}
