import { z } from 'zod';
import { identifier } from './fields.js';
import { policySource } from './policies.js';

export const projectRequest = z.strictObject({
  scope: identifier.refine((scope) => !scope.endsWith('*'), 'must be one scope, not a pattern'),
  source: policySource.shape.source
    .nullable()
    .describe('The text of `.standing.yaml`. Null if the file is deleted'),
});
export type ProjectRequest = z.infer<typeof projectRequest>;

export const projectChanges = z.object({
  scope: z.string(),
  added: z.array(z.string()).describe('What the file has that was not in force'),
  removed: z.array(z.string()).describe('What was in force that the file does not have'),
});
export type ProjectChanges = z.infer<typeof projectChanges>;
