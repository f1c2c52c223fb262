import { z } from 'zod';
import { invalidationReasons, outcomes } from '#kernel';
import { agentId, identifier, recordId } from './fields.js';

export const outcomeRequest = z
  .strictObject({
    outcome: z.enum(outcomes),
    decision_id: recordId.nullish(),
    agent_id: agentId.nullish(),
    session_id: identifier.nullish(),
    call_id: identifier.describe('With agent_id and session_id, in place of decision_id').nullish(),
    result: z
      .unknown()
      .describe("The tool's result, as any JSON. Facts are derived from it; its text is not stored")
      .optional(),
  })
  .refine(
    (request) => request.decision_id ?? (request.agent_id && request.session_id && request.call_id),
    {
      path: ['decision_id'],
      error: 'is required, unless agent_id, session_id and call_id name the call',
    },
  );
export type OutcomeRequest = z.infer<typeof outcomeRequest>;

export const outcomeReply = z.object({ id: z.string(), decision_id: z.string() });
export type OutcomeReply = z.infer<typeof outcomeReply>;

export const decisionCheck = z.object({
  decision_id: z.string(),
  holds: z.boolean(),
  lapse: z.enum(invalidationReasons).nullable().describe('Why it does not hold'),
  state_version: z.int(),
});
export type DecisionCheck = z.infer<typeof decisionCheck>;
