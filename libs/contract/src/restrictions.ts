import { z } from 'zod';
import { pathClasses, type RestrictionKind, restrictionKinds } from '#kernel';
import { agentId, identifier, listQuery, pattern } from './fields.js';
import { reviewRequest } from './reviews.js';

const targetCountMax = 32;
const untargetedKinds: RestrictionKind[] = [
  'change',
  'pull_request',
  'publish',
  'pay',
  'message',
  'production',
];

const target = identifier
  .regex(/\S/, 'must not be blank')
  .refine(
    (text) => !text.startsWith(':') || pathClasses.some((name) => name === text),
    `must be one of ${pathClasses.join(', ')} if it starts with a colon`,
  );
const targets = z.array(target).min(1).max(targetCountMax);

export const restrictionRequest = z
  .strictObject({
    kind: z.enum(restrictionKinds),
    targets: targets
      .describe('Paths, branches, environments, packages, hosts or commands. By default, all')
      .nullish(),
    except: targets.describe('Targets that stay permitted').nullish(),
    scope: pattern,
    agent_id: agentId.describe('With its sub-agents. By default, every agent').nullish(),
    reason: reviewRequest.shape.reason,
  })
  .refine(({ kind, targets, except }) => !untargetedKinds.includes(kind) || !(targets ?? except), {
    path: ['kind'],
    error: 'takes no targets and no exceptions',
  })
  .refine(({ kind, targets }) => kind !== 'command' || targets, {
    path: ['targets'],
    error: 'is required for the kind command',
  });
export type RestrictionRequest = z.infer<typeof restrictionRequest>;

export const restrictionView = z.object({
  id: z.string().describe('Of the event that set it. One prompt can state several restrictions'),
  source: z.enum(['explicit', 'inferred']),
  sentence: z.string().describe("The restriction in words. If inferred, the prompt's sentence"),
  kind: z.enum(restrictionKinds),
  targets: z.array(z.string()).nullable(),
  except: z.array(z.string()).nullable(),
  scope: z.string().nullable(),
  agent_id: z.string().nullable(),
  by: z.string().nullable(),
});
export type RestrictionView = z.infer<typeof restrictionView>;

export const restrictionsQuery = listQuery
  .extend({
    agent_id: agentId.describe('Only those that apply to this agent').optional(),
    scope: identifier.describe('Only those that apply in this scope').optional(),
    session_id: identifier.describe("Adds those inferred from this session's prompts").optional(),
  })
  .refine(({ session_id, agent_id, scope }) => !session_id || (agent_id && scope), {
    path: ['session_id'],
    error: 'requires agent_id and scope',
  });
export type RestrictionsQuery = z.infer<typeof restrictionsQuery>;
