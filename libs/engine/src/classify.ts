// Stateless, so it can run on any thread.
import { type CallFacts, deriveCallFacts, deriveFlowFacts } from '#context';
import { type Answers, type CallLocation, type Guard, summarizeGuardReport } from '#guard';
import type { GuardResult } from '#guard';
import { type GuardReport, isLowRiskClass } from '#kernel';
import { findRedactedRule, getFileRecords, summarizeInspection } from './file-records.js';
import { createDigester } from './keyed-digest.js';
import { type SaltedPayload, createSaltedPayload } from './salted-payload.js';
import { computeSignature } from './signature.js';
import { redactJson, redactText } from '#redaction';
import { parseJson } from '#common/json';
import { truncateText } from '#common/text';

const matchedCharactersMax = 2_000;

export interface ToolCallInput {
  tool: string;
  input: Record<string, unknown>;
  callId?: string;
  location: CallLocation;
  /** The key of the context's digests. Without it, they are valid only in this process. */
  digestKey?: string;
}

export interface ClassifiedCall {
  guard: GuardReport;
  /** The call without its secrets, ready to store. */
  text: SaltedPayload;
  facts: CallFacts;
}

/** For callers that store no payload. */
export const classifyCall = (guard: Guard, { tool, input, location }: ToolCallInput): GuardReport =>
  summarizeGuardReport(guard.call(tool, input, location));

/** The guard reads the unredacted call, because redaction could hide a dangerous part of it. */
export function classifyAndRedactCall(
  guard: Guard,
  { tool, input, callId, location, digestKey }: ToolCallInput,
  answers?: Answers,
): ClassifiedCall {
  const report = guard.call(tool, input, location, answers);
  const redacted = redactJson(input);
  const { cwd, workspace } = location;
  const effects = report.effects.map((effect) => ({
    ...effect,
    resource: redactText(effect.resource),
  }));
  const computeDigest = createDigester(digestKey);
  const flow = deriveFlowFacts(
    { tool, input, isRedacted: redacted !== input },
    report,
    answers,
    computeDigest,
  );
  const facts = {
    ...deriveCallFacts(input, report, effects, flow, answers),
    ...computeSignature(report, tool, redacted),
  };
  const { createdPaths } = facts.tests;
  const text = createSaltedPayload(
    {
      input: redacted,
      call_id: callId && redactText(callId),
      matched: isLowRiskClass(report.class) ? undefined : describeMatch(report, redacted),
      inspected: summarizeInspection(report, answers, computeDigest),
      redacted_rule: findRedactedRule(
        guard,
        { tool, input, location },
        redacted,
        report.fileWrites,
      ),
    },
    {
      cwd: cwd ? redactText(cwd) : undefined,
      workspace: workspace && workspace !== cwd ? redactText(workspace) : undefined,
      effects: effects.length > 0 ? effects : undefined,
      signature: facts.signature,
      ...getFileRecords(input, report),
      createdTests:
        createdPaths.length > 0 ? createdPaths.map((path) => redactText(path)) : undefined,
      ...flow.data,
    },
  );
  return { guard: summarizeGuardReport(report), text, facts };
}

/** Classifies the payload `text` that `classifyAndRedactCall` produced. */
export function classifyStoredCall(
  guard: Guard,
  { tool, text }: { tool: string; text: string },
  serviceLocation: CallLocation,
): GuardReport {
  const { input, cwd, workspace } = parseJson(text) as Pick<ToolCallInput, 'input'> & CallLocation;
  return classifyCall(guard, { tool, input, location: { ...serviceLocation, cwd, workspace } });
}

/** A match in a script is named by its line, since no file's text is stored. */
const describeMatch = ({ part, sourceLine }: GuardResult, input: object): string | undefined =>
  findVisibleMatch(part, input) ??
  (sourceLine && redactText(`${sourceLine.path}:${sourceLine.line}`));

/** Some secrets are detected only in context, so `matched` must also occur in `redactedInput`. */
function findVisibleMatch(matched: string, redactedInput: object): string | undefined {
  const part = redactText(matched);
  const isShown = JSON.stringify(redactedInput).includes(JSON.stringify(part).slice(1, -1));
  return isShown ? truncateText(part, matchedCharactersMax) : undefined;
}
