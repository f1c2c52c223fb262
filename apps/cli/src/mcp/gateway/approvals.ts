import { isDeepStrictEqual } from 'node:util';
import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import type { Decision } from '#client';
import { truncateText } from '#common/text';
import { escapeLines } from '../../output.js';
import type { ToolCall } from '../session.js';

interface PendingApproval {
  call: ToolCall;
  decision: Decision;
}

const argumentCharactersMax = 1_000;

/** Pending elicitations. Each answer is single-use and valid only for the call that was shown. */
export class Approvals {
  private readonly pending = new LRUCache<string, PendingApproval>({ max: 100, ttl: 600_000 });

  constructor(private readonly server: Server) {}

  canAsk({ mcpReq }: ServerContext): boolean {
    const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
    const declared = envelope[CLIENT_CAPABILITIES_META_KEY] as ClientCapabilities | undefined;
    const modes = (declared ?? this.server.getClientCapabilities())?.elicitation;
    return modes !== undefined && (modes.form !== undefined || modes.url === undefined);
  }

  /** The SDK sends this in either protocol version, then invokes the request handler again. */
  requestApproval(call: ToolCall, decision: Decision): InputRequiredResult {
    this.pending.set(call.call_id, { call, decision });
    const approval = inputRequired.elicit({
      message: formatApprovalPrompt(call, decision),
      requestedSchema: {
        type: 'object',
        properties: { approve: { type: 'boolean', title: 'Run this call', default: false } },
        required: ['approve'],
      },
    });
    return inputRequired({ inputRequests: { approval }, requestState: call.call_id });
  }

  takeAnswer(
    { tool, input }: ToolCall,
    { mcpReq }: ServerContext,
  ): (PendingApproval & { isApproved: boolean }) | undefined {
    const id = mcpReq.requestState<string>() ?? '';
    const approval = this.pending.get(id);
    this.pending.delete(id);
    if (approval?.call.tool !== tool || !isDeepStrictEqual(approval.call.input, input)) return;
    const answer = inputResponse(mcpReq.inputResponses, 'approval');
    const isAccepted = answer.kind === 'elicit' && answer.action === 'accept';
    return { ...approval, isApproved: isAccepted && answer.content?.approve === true };
  }
}

/** Truncates each argument separately, so that a long one cannot hide another. */
function formatApprovalPrompt({ tool, input }: ToolCall, { reason, repair }: Decision): string {
  const argumentLines = Object.entries(input ?? {}).map(([name, value]) =>
    truncateText(`  ${name}: ${JSON.stringify(value)}`, argumentCharactersMax),
  );
  const repairLines = repair?.split('\n') ?? [];
  return escapeLines([`Run ${tool}?`, ...argumentLines, '', reason.message, ...repairLines]);
}
