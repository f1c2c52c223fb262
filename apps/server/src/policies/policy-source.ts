import type { Policy } from '#kernel';
import { checkPolicy } from '#policy';
import { HttpError } from '../platform/http/http-error.js';

const maxReportedErrors = 10;

/** Throws a 400 that lists the errors if `source` is invalid. */
export function parsePolicySource(source: string): Policy {
  const { policy, faults } = checkPolicy(source);
  if (policy) return policy;
  const messages = faults
    .slice(0, maxReportedErrors)
    .map(({ line, message }) => `line ${line}: ${message}`);
  throw new HttpError(400, `source: ${messages.join('; ')}`);
}
