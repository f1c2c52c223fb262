import type { CallStatus, LiveTranscript, Payload } from '../model.js';
import { toObject } from '../payload.js';
import { readEntries, readHead } from './file.js';

/** Covers the header's fields that precede its instructions. */
const headerBytes = 4_096;

/** `permission_mode` is `default` for every approval policy but `never`, even if nothing prompts. */
function isUnattended(path: string): boolean | undefined {
  if (readHead(path, headerBytes).includes('"originator":"codex_exec"')) return true;
  const turn = readEntries(path, 'turn_context').findLast(({ type }) => type === 'turn_context');
  return turn && isUnattendedCodexTurn(toObject(turn.payload));
}

/** `turn` is the payload of a `turn_context` entry. */
export function isUnattendedCodexTurn(turn: Payload): boolean {
  const { approval_policy, approvals_reviewer = 'user', sandbox_policy } = turn;
  if (approval_policy === 'never') return true;
  // `on-request` prompts only for a command that must leave the sandbox.
  const hasSandbox = toObject(sandbox_policy).type !== 'danger-full-access';
  return approvals_reviewer !== 'user' || (approval_policy === 'on-request' && !hasSandbox);
}

export function parseCodexCallStatus(entries: Payload[], id: string): CallStatus | undefined {
  const payloads = entries.map(({ payload }) => toObject(payload));
  const item = payloads.map(({ item }) => toObject(item)).findLast((item) => item.id === id);
  if (item?.status === 'failed') return { status: 'failed' };
  const output = payloads.findLast((payload) => payload.call_id === id && 'output' in payload);
  if (!output) return undefined;
  // A declined call did not run, so the client wrote its output. A policy can decline one too.
  const isRejected =
    item?.status === 'declined' &&
    /(?:rejected|aborted) by user\b(?! approval)/.test(JSON.stringify(output.output));
  return { status: isRejected ? 'rejected' : 'ended' };
}

export const openCodexTranscript = (path: string): LiveTranscript => ({
  flushTimeoutMs: 0,
  hasFailures: true,
  isUnattended: () => isUnattended(path),
  findCallStatus: ({ id }) => parseCodexCallStatus(readEntries(path, id), id),
});
