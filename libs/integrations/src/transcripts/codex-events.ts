import { resolve } from 'node:path';
import {
  isUnattendedCodexTurn,
  parseCodexCallStatus,
  toContentBlocks,
  toObject,
  toText,
} from '#integrations/hooks';
import { parseCodexCall } from './codex-tools.js';
import type { SessionEvent, TranscriptPayload } from './events.js';
import { toPromptPayloads, toResultPayload, unknownDirectory } from './events.js';
import type { JsonLine } from './lines.js';

/** Text that the client injects with the user role. Newer clients label each block instead. */
const injectedPattern =
  /^\s*(?:<\/?(?:environment_context|user_(?:instructions|shell_command|action)|turn_aborted|subagent_notification|hook_prompt|skill|image)\b|# AGENTS\.md instructions)/;

/** The oldest clients record the cwd only in a message to the model. */
const cwdPattern = /^\s*<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)/;

/** The oldest clients write the rollout header, and every item, without an envelope. */
export function parseCodexHeader(entry: JsonLine): JsonLine | undefined {
  const isBare = !('type' in entry) && 'timestamp' in entry;
  const header = entry.type === 'session_meta' ? toObject(entry.payload) : isBare ? entry : {};
  return toText(header.id) ? header : undefined;
}

/** Reads the entries that follow a header. */
export class CodexRollout {
  private readonly origin: Pick<SessionEvent, 'session' | 'subagent'>;
  private readonly firstOwnOrdinal: number;
  /** For each call that has no output yet, by call id: the newest entry with its status. */
  private readonly pendingStatuses = new Map<string, JsonLine>();
  private readonly isHeadless: boolean;
  private cwd: string | undefined;
  private attended: boolean | undefined;

  constructor(header: JsonLine) {
    const id = String(header.id);
    const { subagent } = toObject(header.source);
    const parent = header.session_id ?? toObject(toObject(subagent).thread_spawn).parent_thread_id;
    this.origin = subagent ? { session: toText(parent) ?? id, subagent: id } : { session: id };
    // A sub-agent's file may start with a copy of its parent's history.
    this.firstOwnOrdinal = Number(header.subagent_history_start_ordinal ?? 0);
    this.cwd = toText(header.cwd);
    this.isHeadless = header.originator === 'codex_exec';
  }

  parseEvents(entry: JsonLine): SessionEvent[] {
    if (Number(entry.ordinal) < this.firstOwnOrdinal) return [];
    const item = entry.type === 'response_item' ? toObject(entry.payload) : entry;
    this.trackState(entry);
    if ('output' in item) return this.parseResult(item);
    if (item.type === 'message' && item.role === 'user') {
      return this.parseUserPrompt(item).map((payload) => this.toSessionEvent(payload));
    }
    const parsedCall = parseCodexCall(item);
    if (!parsedCall) return [];
    const { directory, ...call } = parsedCall;
    const identity = JSON.stringify([item.id, item.call_id, call]);
    const callId = toText(item.call_id);
    if (callId) this.pendingStatuses.set(callId, {});
    const { attended } = this;
    return [
      this.toSessionEvent({ eventType: 'call', call, identity, callId, attended }, directory),
    ];
  }

  private trackState(entry: JsonLine): void {
    const payload = toObject(entry.payload);
    if (entry.type === 'turn_context') {
      this.cwd = toText(payload.cwd) ?? this.cwd;
      this.attended = !this.isHeadless && !isUnattendedCodexTurn(payload);
    }
    const callId = toText(toObject(payload.item).id) ?? '';
    if (this.pendingStatuses.has(callId)) this.pendingStatuses.set(callId, entry);
  }

  private parseResult(item: JsonLine): SessionEvent[] {
    const callId = toText(item.call_id) ?? '';
    const statusEntry = this.pendingStatuses.get(callId);
    if (!statusEntry) return [];
    this.pendingStatuses.delete(callId);
    const { status } = parseCodexCallStatus([statusEntry, { payload: item }], callId)!;
    return [this.toSessionEvent(toResultPayload(callId, status, item.output))];
  }

  private toSessionEvent(payload: TranscriptPayload, directory = ''): SessionEvent {
    const root = this.cwd ?? unknownDirectory;
    return { ...payload, ...this.origin, root, cwd: resolve(root, directory) };
  }

  private parseUserPrompt(message: JsonLine): TranscriptPayload[] {
    const texts = toContentBlocks(message.content).map(({ text }) => toText(text) ?? '');
    for (const text of texts) this.cwd ??= cwdPattern.exec(text)?.[1];
    const kinds = toObject(message.internal_chat_message_metadata_passthrough).content_item_kinds;
    return toPromptPayloads(
      texts.filter((text, index) =>
        Array.isArray(kinds) ? kinds[index] === 'user.text' : text && !injectedPattern.test(text),
      ),
    );
  }
}
