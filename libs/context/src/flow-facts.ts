import type { Answers, GuardResult, Question } from '#guard';
import type { PayloadData } from './reducer.js';
import { listPushDirectories } from './refusals/repositories.js';
import type { Disclosures } from './secrets/sink.js';
import { deriveSecretFacts } from './secrets/collect-sinks.js';
import { deriveSourceFacts, type SourceUse } from './untrusted/uses.js';
import type { ComputeDigest } from './flow/digest.js';
import { deriveCallOrigin } from './flow/origin.js';
import { listTransfers, type ToolUse } from './flow/transfers.js';

/** What a call sends, and where. Only `data` is stored. */
export interface FlowFacts {
  disclosures: Disclosures;
  sourceUses: SourceUse[];
  questions: Question[];
  /** The fields to store in the call's payload. */
  data: Pick<PayloadData, 'secrets' | 'sources' | 'origin' | 'staged' | 'pushDirectories'>;
}

/** `toolUse` is unredacted. */
export function deriveFlowFacts(
  toolUse: ToolUse,
  result: GuardResult,
  answers: Answers | undefined,
  computeDigest: ComputeDigest,
): FlowFacts {
  const transfers = listTransfers(toolUse, result);
  const { disclosures, questions, secrets, staged } = deriveSecretFacts(
    toolUse,
    result,
    transfers,
    answers,
    computeDigest,
  );
  const { sourceUses, sources } = deriveSourceFacts(toolUse, result, transfers, computeDigest);
  const origin = deriveCallOrigin(toolUse.tool, result, transfers, computeDigest);
  const data = { secrets, sources, origin, staged, pushDirectories: listPushDirectories(result) };
  return { disclosures, sourceUses, questions, data };
}
