import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { z } from 'zod';
import { truncateText } from '#common/text';
import { redactText } from '#redaction';
import { HttpError } from './http-error.js';

const maxReportedIssues = 10;

/** Throws an `HttpError` that lists the issues. `name` labels an issue with the whole value. */
export function validateRequest<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  name = 'body',
  status: 400 | 422 = 400,
): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const issues = error.issues
    .slice(0, maxReportedIssues)
    .map(({ path, message }) => `${path.join('.') || name}: ${truncateText(message, 300)}`);
  throw new HttpError(status, redactText(issues.join('; ')));
}

/** Validates a parameter with its zod schema. Nest's pipe would delete keys from a tool's input. */
export const schemaPipe: PipeTransform = {
  transform: (value: unknown, { schema, type, data }: ArgumentMetadata) =>
    schema ? validateRequest(schema as z.ZodType, value, data || type) : value,
};
