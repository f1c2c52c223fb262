import { Injectable } from '@nestjs/common';
import type { Pool } from 'pg';
import { DataSource } from 'typeorm';
import { BatchLoader } from '#common/batch-loader';
import { type EventText, limits } from '#contract';
import type { Instruction, SessionContext } from '#engine';
import type { Call, InstructionBody, LedgerEvent } from '#kernel';
import { getRootAgentId, matchesAny } from '#kernel';
import { runPrepared } from '#ledger';
import { createDedicatedPool } from '../platform/database/connection.js';
import { Runtime } from '../platform/runtime.js';

// Larger sessions are read by a separate query, so that they do not delay a batch.
const batchLimits = { calls: 256, instructions: 32, instructionBytes: 32_768 };

// Each author has a separate byte budget, so that agent text cannot displace user text. The first
// instruction (the goal) and the newest ones are kept.
const instructionsSql = `
  SELECT body, CASE WHEN NOT is_omitted THEN text END AS text, is_omitted AS "isOmitted" FROM (
    SELECT seq, body, text, row_number() OVER (ORDER BY seq) AS row_index,
      sum(octet_length(text)) OVER (PARTITION BY body->>'author' ORDER BY seq DESC) AS bytes
    FROM ledger
    WHERE root = $1 AND session_id = $2 AND type = 'instruction' AND seq < $3
      AND starts_with($4 || '/', agent_id || '/')
  ) instruction, LATERAL (
    SELECT text IS NOT NULL AND row_index > 1 AND bytes > ${2 * limits.bodyBytes} AS is_omitted
  ) budget
  ORDER BY seq`;

// Recent calls come from a bounded primary key scan, which saves an index on every commit.
// Instructions have no upper `seq` bound, because another replica may have just recorded one.
const contextsSql = `
  SELECT (
    SELECT json_agg(json_build_object('body', body, 'text', CASE WHEN NOT is_long THEN text END,
      'isLong', is_long) ORDER BY seq)
    FROM (
      SELECT seq, body, text, octet_length(text) > ${batchLimits.instructionBytes} AS is_long FROM ledger
      WHERE root = call.root AND session_id = call.session_id AND type = 'instruction'
        AND starts_with(call.agent_id || '/', agent_id || '/')
      ORDER BY seq LIMIT ${batchLimits.instructions + 1}
    ) instruction
  ) AS instructions, (
    SELECT json_agg(ARRAY[tool, verdict, coalesce(text, '')] ORDER BY seq)
    FROM (
      SELECT seq, body, left(text, 300) AS text FROM ledger
      WHERE root = call.root AND seq > call.version - 500 AND session_id = call.session_id
        AND scope = call.scope AND type = 'decision'
      ORDER BY seq DESC LIMIT 5
    ) recent, json_to_record(body) AS decision (tool text, verdict text)
  ) AS recent
  FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[])
    WITH ORDINALITY AS call (root, agent_id, session_id, scope, version, row_index)
  ORDER BY row_index`;

interface InstructionRow {
  body: LedgerEvent<InstructionBody>;
  /** Null if erased or omitted. */
  text: string | null;
  /** The text exists, but exceeds its author's byte budget. */
  isOmitted?: boolean;
}

interface ContextRow {
  instructions: (InstructionRow & { isLong: boolean | null })[] | null;
  recent: [tool: string, verdict: string, payloadStart: string][] | null;
}

type ScopePredicate = (scope: string) => boolean;

@Injectable()
export class SessionsRepository {
  private readonly connection: Pool;
  private readonly loader = new BatchLoader(batchLimits.calls, (requests: [Call, number][]) =>
    this.readContexts(requests),
  );

  constructor(
    runtime: Runtime,
    private readonly database: DataSource,
  ) {
    this.connection = createDedicatedPool(runtime);
  }

  /** The instructions to the call's agent or its ancestors before `seq`, oldest first. */
  async loadInstructions(
    call: Call,
    seq: number,
    isVisible: ScopePredicate,
  ): Promise<Instruction[]> {
    return filterRows(await this.readInstructions(call, seq), call, isVisible).map(toInstruction);
  }

  /** All instructions so far, and a summary of each of the session's last 5 calls in this scope. */
  async loadContext(
    call: Call,
    version: number,
    isVisible: ScopePredicate,
  ): Promise<SessionContext> {
    const { instructions, recent } = await this.loader.load([call, version]);
    const rows = instructions ?? [];
    const isComplete =
      rows.length <= batchLimits.instructions && !rows.some(({ isLong }) => isLong);
    const allRows = isComplete ? rows : await this.readInstructions(call, Number.MAX_SAFE_INTEGER);
    const applicable = filterRows(allRows, call, isVisible);
    return {
      instructions: applicable.map(toInstruction),
      hasOmittedInstructions: applicable.some(({ isOmitted }) => isOmitted),
      recentCalls: (recent ?? []).map(
        ([tool, verdict, text]) => `${tool} (${verdict}) ${sliceInput(text)}`,
      ),
    };
  }

  onApplicationShutdown(): Promise<void> {
    return this.connection.end();
  }

  private readInstructions(call: Call, seq: number): Promise<InstructionRow[]> {
    const values = [getRootAgentId(call.agent_id), call.session_id, seq, call.agent_id];
    return this.database.query<InstructionRow[]>(instructionsSql, values);
  }

  private readContexts(requests: [Call, number][]): Promise<ContextRow[]> {
    const values = [
      requests.map(([call]) => getRootAgentId(call.agent_id)),
      requests.map(([call]) => call.agent_id),
      requests.map(([call]) => call.session_id),
      requests.map(([call]) => call.scope),
      requests.map(([, version]) => version),
    ];
    return runPrepared(this.connection, { name: 'contexts', text: contextsSql, values });
  }
}

/** A payload's first field is `input`. The others are Standing's own records, which Jev does not get. */
function sliceInput(payloadStart: string): string {
  let depth = 0;
  for (const { 0: token, index } of payloadStart.matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/g)) {
    if (token === '{') depth += 1;
    else if (token === '}' && --depth === 1) return `${payloadStart.slice(0, index)}}}`;
  }
  return payloadStart;
}

function filterRows(
  rows: InstructionRow[],
  call: Call,
  isVisible: ScopePredicate,
): InstructionRow[] {
  const lastDigestByAgent = new Map<string, string>();
  return rows.filter(({ body: { agent_id, digest, scope, binds } }) => {
    if (scope !== undefined && !isVisible(scope)) return false;
    if (binds && !matchesAny(call.scope, binds)) return false;
    // The agent state tracks a bounded number of sessions, so a duplicate may have been recorded.
    if (digest !== undefined && lastDigestByAgent.get(agent_id) === digest) return false;
    if (digest !== undefined) lastDigestByAgent.set(agent_id, digest);
    return true;
  });
}

function toInstruction({ body: { author }, text }: InstructionRow): Instruction {
  const task = text === null ? undefined : (JSON.parse(text) as EventText).task;
  return { author, text: task ?? '[an instruction is left out here]' };
}
