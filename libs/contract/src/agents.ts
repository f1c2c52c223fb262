import { z } from 'zod';
import { type LedgerEvent, overrideActions, verdicts } from '#kernel';
import { decision, relationsView, supervisionView } from './decisions.js';
import { delegationView } from './delegations.js';
import {
  agentId,
  identifier,
  literalName,
  pageSize,
  pattern,
  nonEmptyText,
  timestamp,
} from './fields.js';
import { limits } from './limits.js';

export const agentsQuery = z.object({
  cursor: identifier.optional(),
  limit: pageSize,
  trust: relationsView.shape.trust.optional(),
  suspended: z.stringbool().optional(),
  search: identifier.or(z.literal('')).optional().describe('A part of the id'),
});
export type AgentsQuery = z.infer<typeof agentsQuery>;

export const agentSummary = z.object({
  agent_id: z.string(),
  state_version: z.int(),
  last_event_at: timestamp,
  trust: relationsView.shape.trust,
  suspended_scopes: z.array(z.string()),
});
export type AgentSummary = z.infer<typeof agentSummary>;

export const subAgentsQuery = agentsQuery.pick({ cursor: true, limit: true });
export type SubAgentsQuery = z.infer<typeof subAgentsQuery>;

export const subAgent = z.object({
  agent_id: z.string(),
  last_event_at: timestamp,
  revoked: z.boolean(),
});
export type SubAgent = z.infer<typeof subAgent>;

export const agentQuery = z.object({
  scope: identifier.optional(),
  session_id: identifier.optional(),
});
export type AgentQuery = z.infer<typeof agentQuery>;

const fact = z.object({ event_id: z.string(), scope: z.string() });
const violation = fact.extend({ kind: z.string(), session_id: z.string().nullable() });
const strike = violation.extend({ expires_at: timestamp });

export const agentView = agentSummary.extend({
  relations: relationsView.describe('For the scope and session in the query'),
  degraded_sessions: z.array(z.string()),
  breaches: z.array(violation),
  strikes: z.array(strike),
  supervisions: z.array(fact.extend(supervisionView.shape)),
  revocations: z.array(fact.extend({ agent_id: z.string() })),
  limits: z.array(fact.extend({ agent_id: z.string(), tools: z.array(z.string()) })),
  delegations: z.array(delegationView),
  permits: z.array(fact.extend({ expires_at: timestamp })).describe('Each is named by its review'),
  shadow: z
    .object({ breaches: z.array(violation), strikes: z.array(strike) })
    .describe('The marks that its calls in shadow mode would have left'),
});
export type AgentView = z.infer<typeof agentView>;

export const eventsQuery = z.object({
  cursor: z.coerce.number().int().min(0).optional(),
  limit: pageSize,
  order: z.enum(['asc', 'desc']).default('asc'),
  transitions: z.stringbool().optional().describe('If true, only events that changed a relation'),
});
export type EventsQuery = z.infer<typeof eventsQuery>;

/** The erasable payload of an event: text from users and agents, with secrets redacted. */
export interface EventText {
  input?: Record<string, unknown>;
  cwd?: string;
  /** Stored only if it differs from `cwd`. */
  workspace?: string;
  /** The part of the call that matched the guard's rule. */
  matched?: string;
  call_id?: string;
  effects?: { action: string; resource: string }[];
  task?: string;
  reason?: string;
  note?: string;
}

export type EventView = LedgerEvent & { hash: string; text: EventText | null };

export const eventView = z
  .looseObject({
    id: z.string(),
    seq: z.int(),
    at: z.int().describe('Milliseconds since 1970'),
    type: z.string(),
    agent_id: z.string(),
    hash: z.string(),
  })
  .describe('A ledger event, as docs/ledger.md sets it out') as unknown as z.ZodType<EventView>;

export const contextMatchView = z.object({
  rule: z.string().describe("The context detector's rule"),
  effects: z.array(z.string()).describe('The effects of this call that it matched'),
  cause_id: z.string().nullable().describe('The earlier event, which is one of `causes`'),
  sentence: z
    .string()
    .nullable()
    .describe('If the cause is a prompt, its sentence. Null once erased'),
});
export type ContextMatchView = z.infer<typeof contextMatchView>;

export const ruleMatchView = z.object({
  id: z.string(),
  effect: z.enum(verdicts),
  shadow: z.boolean(),
  when: z.string().nullable().describe('Null for a rule that allows, and once erased'),
  error: z.string().nullable().describe('Why it could not be evaluated'),
  values: z.record(z.string(), z.unknown()).describe('The numbers that `when` read'),
  counted: z
    .array(z.object({ decision_id: z.string(), at: timestamp, call: z.string() }))
    .describe('The newest 20 calls in each window that it read'),
});
export type RuleMatchView = z.infer<typeof ruleMatchView>;

export const explanation = decision.extend({
  event: eventView.describe('The decision as it was recorded'),
  instructions: z.array(z.object({ author: z.enum(['user', 'agent']), text: z.string() })),
  causes: z.array(eventView).describe('The events that the verdict follows from, oldest first'),
  context: z.array(contextMatchView).describe("What the agent's context held against the call"),
  rule_matches: z.array(ruleMatchView).describe('The rules whose condition held or failed'),
  later: z.array(eventView).describe('What was recorded about this call afterwards'),
});
export type Explanation = z.infer<typeof explanation>;

const overrideFields = {
  reason: nonEmptyText.max(limits.noteCharacters),
  supervision_seconds: z.int().min(0).max(31_536_000).nullish(),
  supervisor: identifier.describe('Who supervises, if not the person who repairs').nullish(),
};

export const overrideRequest = z
  .strictObject({
    agent_id: agentId,
    scope: identifier.nullish(),
    action: z.enum(overrideActions),
    ...overrideFields,
    state_version: z
      .int()
      .min(0)
      .describe(
        'Refused with 409 if a breach came later; a repair also if a revocation or limit did',
      )
      .nullish(),
    tools: z.array(pattern).max(200).describe('For narrow: the tools that remain').nullish(),
  })
  .refine(({ action, tools }) => (action === 'narrow') === Array.isArray(tools), {
    path: ['tools'],
    error: 'is required for narrow, and only for narrow',
  });
export type OverrideRequest = z.infer<typeof overrideRequest>;

export const overrideReply = z.object({
  id: z.string(),
  status: z.enum(['applied', 'pending']),
  closed: z.array(z.string()).optional().describe('The events whose effect a repair ended'),
  kept: z.array(z.string()).optional().describe('The revocations that this key may not lift'),
});
export type OverrideReply = z.infer<typeof overrideReply>;

const breachFilter = {
  source: identifier.check(literalName).nullish(),
  kind: identifier.check(literalName).nullish(),
  model: identifier.check(literalName).nullish(),
  since: timestamp.nullish(),
  until: timestamp.nullish(),
};

export const bulkOverrideRequest = z
  .strictObject({
    action: z.enum(['restore', 'suspend']),
    ...overrideFields,
    filter: z
      .strictObject({
        agent_prefix: identifier
          .regex(/^[^/]*$/, 'must be the start of a root agent, with no /')
          .check(literalName)
          .nullish(),
        scope: pattern.nullish(),
        ...breachFilter,
      })
      .refine(
        (filter) => Object.values(filter).some(Boolean),
        'is empty; for every agent, give the scope *',
      ),
    dry_run: z.boolean().nullish(),
    looked_at: timestamp
      .describe('From a dry run or the first page: later breaches are skipped')
      .nullish(),
    cursor: identifier.nullish(),
  })
  .refine(
    ({ action, filter }) =>
      action === 'restore' ||
      !Object.entries(filter).some(([name, value]) => value && name in breachFilter),
    { path: ['filter'], error: 'suspend takes only agent_prefix and scope' },
  );
export type BulkOverrideRequest = z.infer<typeof bulkOverrideRequest>;

const skipCause = z.enum(['not_matched', 'by_person', 'newer']);
export type SkipCause = z.infer<typeof skipCause>;

export const bulkOverrideReply = z.object({
  dry_run: z.boolean(),
  looked_at: timestamp,
  changed: z.array(
    z.object({
      agent_id: z.string(),
      scope: z.string(),
      breaches: z.array(z.string()).describe('Those that a restore closes'),
    }),
  ),
  skipped: z
    .array(fact.extend({ agent_id: z.string(), cause: skipCause }))
    .describe('Breaches that stay open'),
  next: z.string().nullable().describe('Pass it as cursor for the next agents'),
});
export type BulkOverrideReply = z.infer<typeof bulkOverrideReply>;
