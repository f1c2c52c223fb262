// The JSON Schemas in `schemas/`, for editors.
import { z } from 'zod';
import { builtInPolicies } from '#config';
import { policySchema, projectFileSchema } from '#policy';
import { caseSchema, stepSchemas, testFileSchema } from './schema.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

const toJsonSchema = (schema: z.ZodType): JsonSchema =>
  z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });

/** A policy that extends another may omit any setting. Lists are replaced whole, so their items may not. */
function omitRequired({ required: _required, ...schema }: JsonSchema): JsonSchema {
  const { properties, additionalProperties: values } = schema;
  if (typeof values === 'object') schema.additionalProperties = omitRequired(values);
  if (!properties) return schema;
  const entries = Object.entries(properties).map(([key, value]) => [
    key,
    key === 'history' ? value : omitRequired(value as JsonSchema),
  ]);
  return { ...schema, properties: Object.fromEntries(entries) as typeof properties };
}

/** By file name. */
export function buildJsonSchemas(): Record<string, JsonSchema> {
  const policy = omitRequired(toJsonSchema(policySchema));
  const properties = { extends: { enum: [...builtInPolicies] }, ...policy.properties };
  const steps = z.array(z.union(Object.values(stepSchemas)));
  const cases = z.array(caseSchema.extend({ steps })).min(1);
  return {
    'policy.schema.json': { ...policy, properties, required: ['name'] },
    'project.schema.json': toJsonSchema(projectFileSchema),
    'policy-test.schema.json': toJsonSchema(testFileSchema.extend({ cases })),
  };
}
