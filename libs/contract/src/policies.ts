import { z } from 'zod';
import { reasonCodes, verdicts } from '#kernel';
import {
  agentId,
  identifier,
  pageSize,
  pattern,
  probability,
  recordId,
  timestamp,
} from './fields.js';

export const sourceCharactersMax = 100_000;

const source = z
  .string()
  .max(sourceCharactersMax, `is over the limit of ${sourceCharactersMax} characters`)
  .refine((text) => !text.includes('\0'), 'holds a NUL character: save the file as UTF-8')
  .describe("The policy's YAML text");

export const policyName = identifier.describe('A label such as balanced@3, or a digest');

export const policySource = z.strictObject({ source });
export type PolicySource = z.infer<typeof policySource>;

export const policiesQuery = z.object({ cursor: identifier.optional(), limit: pageSize });
export type PoliciesQuery = z.infer<typeof policiesQuery>;

export const policySummary = z.object({
  label: z.string(),
  digest: z.string(),
  in_force: z.boolean(),
  first_used_at: timestamp,
  last_switch: z.object({ at: timestamp, by: z.string() }).nullable(),
});
export type PolicySummary = z.infer<typeof policySummary>;

export const policyView = policySummary.extend({
  source: z.string(),
  thresholds: z
    .object({ hold: probability, corroborated: probability, strong: probability })
    .describe('The confidence that each admission needs, with what the policy extends filled in'),
  breach_with: z
    .record(z.string(), z.string())
    .describe('Each kind that is a breach only beside another, and that other kind'),
});
export type PolicyView = z.infer<typeof policyView>;

export const policyCheck = z.object({
  valid: z.boolean(),
  label: z.string().nullable(),
  digest: z.string().nullable(),
  faults: z.array(z.object({ line: z.int(), message: z.string() })),
});
export type PolicyCheck = z.infer<typeof policyCheck>;

export const switchRequest = z
  .strictObject({
    source: source.optional(),
    policy: policyName.optional(),
    replaces: identifier.describe('Refused with 409 unless this digest is in force').optional(),
  })
  .refine((request) => (request.source === undefined) !== (request.policy === undefined), {
    error: 'give either source, or the policy that is stored already',
  });
export type SwitchRequest = z.infer<typeof switchRequest>;

export const switchReply = z.object({
  label: z.string(),
  digest: z.string(),
  changed: z.boolean(),
});
export type SwitchReply = z.infer<typeof switchReply>;

export const ruleSuggestion = z.object({
  rule: z.object({
    id: z.string(),
    tools: z.array(z.string()),
    agents: z.array(z.string()),
    scopes: z.array(z.string()).optional(),
    when: z.string().optional(),
    effect: z.enum(verdicts),
  }),
  answers: z.int().describe('The approvals or rejections that it follows from'),
});
export type RuleSuggestion = z.infer<typeof ruleSuggestion>;

export const ruleSuggestions = z.object({ items: z.array(ruleSuggestion) });
export type RuleSuggestions = z.infer<typeof ruleSuggestions>;

export const shadowRequest = z
  .strictObject({ on: z.boolean(), agent_id: agentId.nullish(), scope: pattern.nullish() })
  .refine(({ agent_id, scope }) => agent_id ?? scope, {
    error: 'give an agent_id, a scope or both; the scope * covers everything',
  })
  .refine(({ on, agent_id }) => !(on && agent_id?.includes('*')), {
    path: ['agent_id'],
    error: 'must be one agent, not a pattern',
  });
export type ShadowRequest = z.infer<typeof shadowRequest>;

export const shadowTarget = z
  .object({ agent_id: z.string().nullable(), scope: z.string().nullable() })
  .describe('Null covers all');
export type ShadowTarget = z.infer<typeof shadowTarget>;

export const shadowReply = z.object({ changed: z.boolean(), targets: z.array(shadowTarget) });
export type ShadowReply = z.infer<typeof shadowReply>;

const verdictAndReason = z.object({ decision: z.enum(verdicts), reason: z.enum(reasonCodes) });

export const shadowStopsQuery = z.object({
  agent_id: agentId.optional(),
  scope: identifier.optional(),
  cursor: recordId.optional(),
  limit: pageSize,
});
export type ShadowStopsQuery = z.infer<typeof shadowStopsQuery>;

const eventOrigin = z.object({ at: timestamp, agent_id: z.string(), scope: z.string() });

export const shadowStop = z.object({
  decision_id: z.string(),
  ...eventOrigin.shape,
  ...verdictAndReason.shape,
  tool: z.string(),
  input: z.record(z.string(), z.unknown()).nullable().describe('Null if erased, or over 4 KiB'),
});
export type ShadowStop = z.infer<typeof shadowStop>;

export const shadowSummary = z.object({
  targets: z.int(),
  days: z.int().describe('How many days the counts cover, today (UTC) included'),
  stopped: z.array(verdictAndReason.extend({ calls: z.int() })),
  newest: z.array(shadowStop),
});
export type ShadowSummary = z.infer<typeof shadowSummary>;

export const backtestRequest = z.strictObject({
  source,
  limit: pageSize.describe('The most changed decisions, and suspensions, to list'),
});
export type BacktestRequest = z.infer<typeof backtestRequest>;

const policyIdentity = z.object({ label: z.string(), digest: z.string() });

export const backtestResult = z.object({
  policy: policyIdentity,
  baseline: policyIdentity.describe('The policy in force, which gives each `from`'),
  events: z.int(),
  decisions: z.object({
    total: z.int(),
    changed: z.int(),
    reason_only: z.int().describe('The same verdict, for another reason'),
    by_change: z.array(
      z.object({
        from: z.enum(verdicts),
        to: verdictAndReason.shape.decision,
        reason: verdictAndReason.shape.reason,
        calls: z.int(),
      }),
    ),
    items: z.array(
      z.object({
        decision_id: z.string(),
        ...eventOrigin.shape,
        tool: z.string(),
        from: verdictAndReason,
        to: verdictAndReason,
        shadow: z.boolean().describe('The verdicts are those that shadow mode withheld'),
        unscored: z.boolean().describe('A score that the policy needs is not stored'),
      }),
    ),
  }),
  suspensions: z.object({
    added: z.int(),
    removed: z.int(),
    items: z.array(
      z.object({
        event_id: z.string(),
        ...eventOrigin.shape,
        change: z.enum(['added', 'removed']),
      }),
    ),
  }),
  unscored: z.int().describe('Calls that the policy would ask Jev about, with no stored score'),
  lacking: z
    .record(z.string(), z.int())
    .describe('By question: scored calls that were not asked it in these words'),
  not_reclassified: z
    .int()
    .describe('Calls whose text is erased, or does not reproduce their recorded class'),
  unfilled_windows: z
    .array(z.string())
    .describe("Windows that read tools' results, which the ledger does not keep"),
  not_replayed: z.array(z.string()).describe('Changed guard settings that those calls may match'),
});
export type BacktestResult = z.infer<typeof backtestResult>;

const backtestProgress = z.object({ type: z.literal('progress'), done: z.int(), total: z.int() });
export type BacktestProgress = z.infer<typeof backtestProgress>;

export const backtestLine = z
  .discriminatedUnion('type', [
    backtestProgress,
    z.object({ type: z.literal('result'), result: backtestResult }),
    z.object({ type: z.literal('error'), detail: z.string() }),
  ])
  .describe('JSON Lines: progress, and last a result or an error');
export type BacktestLine = z.infer<typeof backtestLine>;
