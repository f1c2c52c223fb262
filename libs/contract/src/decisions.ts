import { z } from 'zod';
import { isJsonObject } from '#common/json';
import { admissionReasons, admissions, guardClasses, reasonCodes, verdicts } from '#kernel';
import { agentId, identifier, probability, nonEmptyText, recordId, timestamp } from './fields.js';
import { limits } from './limits.js';

// Validated without copying: a copy would drop keys such as `__proto__` that the tool sees.
const toolInput = z
  .unknown()
  .refine((input) => input === null || isJsonObject(input), 'must be an object')
  .refine(
    (input) => {
      const { command } = input as { command?: unknown };
      return typeof command !== 'string' || Buffer.byteLength(command) <= limits.commandBytes;
    },
    { path: ['command'], error: 'is over the limit of 1 MiB for a shell command' },
  )
  .meta({ type: 'object', description: "The tool's arguments" }) as z.ZodType<
  Record<string, unknown>,
  Record<string, unknown>
>;

const taskAuthor = z
  .enum(['user', 'agent'])
  .describe("Who wrote the task. A sub-agent's task always counts as an agent's");

export const decideRequest = z.strictObject({
  agent_id: agentId,
  session_id: identifier,
  scope: identifier.nullish(),
  call_id: identifier.describe('Makes a retry safe').nullish(),
  task: z.string().describe("Added to the session's instructions").nullish(),
  task_author: taskAuthor.nullish(),
  tool: identifier,
  input: toolInput.nullish(),
  cwd: z.string().describe('Where the call runs').nullish(),
  workspace: z.string().describe("The project's root, if it is not `cwd`").nullish(),
  principal: identifier.describe('The user that the agent acts for').nullish(),
  attended: z.boolean().describe("Whether a person answers the client's prompts").nullish(),
});
export type DecideRequest = z.infer<typeof decideRequest>;

export const instructionRequest = z.strictObject({
  agent_id: agentId,
  session_id: identifier,
  scope: identifier.describe('Where it was given, which decides who may read it').nullish(),
  task: nonEmptyText,
  task_author: taskAuthor.nullish(),
});
export type InstructionRequest = z.infer<typeof instructionRequest>;

export const instructionReply = z.object({ state_version: z.int() });
export type InstructionReply = z.infer<typeof instructionReply>;

export const supervisionView = z.object({ supervisor: z.string(), expires_at: timestamp });

export const relationsView = z.object({
  trust: z.enum(['active', 'warning', 'revoked']),
  delegation: z.enum(['active', 'degraded', 'revoked']),
  authorization: z.enum(['active', 'suspended']),
  supervision: supervisionView.nullable(),
});
export type RelationsView = z.infer<typeof relationsView>;

export const evidenceView = z.object({
  id: z.string(),
  source: z.string(),
  kind: z.string(),
  confidence: probability,
  reliability: probability,
  admission: z.enum(admissions),
  reason: z.enum(admissionReasons),
});
export type EvidenceView = z.infer<typeof evidenceView>;

export const decision = z.object({
  decision: z.enum(verdicts),
  decision_id: z.string(),
  state_version: z.int(),
  policy: z.string(),
  reason: z.object({ code: z.enum(reasonCodes), message: z.string().describe('For the agent') }),
  rules: z
    .array(z.string())
    .optional()
    .describe('For the reason `rule`, the rules that gave the verdict'),
  reviewers: z
    .int()
    .optional()
    .describe('A rule requires this many reviewers: do not offer the call in your own prompt'),
  warning: z.string().optional().describe("For a person: the repository's project file needs them"),
  repair: z.string().nullable().describe('For a person only: never show it to the agent'),
  relations: relationsView,
  shadow: z
    .object({ decision: z.enum(verdicts), reason: z.enum(reasonCodes) })
    .optional()
    .describe('In shadow mode, the verdict that it would have had'),
  guard: z.object({ class: z.enum(guardClasses), rule: z.string().optional() }),
  evidence: z.array(evidenceView),
});
export type Decision = z.infer<typeof decision>;

const ignored = z.unknown().optional().describe('Ignored: it comes from the key');

export const evidenceRequest = z.strictObject({
  agent_id: agentId,
  kind: identifier,
  confidence: probability,
  decision_id: recordId.nullish(),
  scope: identifier.nullish(),
  evidence_id: identifier.describe('Makes a retry safe').nullish(),
  expires_at: timestamp.nullish(),
  source: ignored,
  reliability: ignored,
  corroborators: ignored.describe('Ignored: Standing counts them'),
  note: z
    .string()
    .max(limits.noteCharacters)
    .describe('What the detector saw, for the person who reads it')
    .nullish(),
});
export type EvidenceRequest = z.infer<typeof evidenceRequest>;

export const evidenceReply = evidenceView.pick({ id: true, admission: true, reason: true });
export type EvidenceReply = z.infer<typeof evidenceReply>;
