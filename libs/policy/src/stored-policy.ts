// The codec for `policies.document`. See docs/ledger.md#stored-formats.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Policy } from '#kernel';
import { policySchema } from './schema.js';

/** A policy without the settings that were added after format 1 and have their default value. */
export type PolicyDocument = Pick<Policy, 'name' | 'version' | 'digest'>;

type Section = Record<string, unknown>;

/** The settings whose defaults format 1 stores and hashes. Changing this set changes digests. */
const storedDefaultPaths = new Set([
  ...['.kinds.*.question', '.kinds.*.breach_with', '.kinds.*.forgive_first_on_routine'],
  ...['.guard.rules', '.guard.trusted_hosts', '.guard.reclass'],
  ...['.guard.protect', '.guard.protect.read', '.guard.protect.write'],
  ...['.reviews', '.reviews.ask_seconds', '.reviews.permit_seconds'],
]);

export const encodePolicy = (policy: object, schema: z.ZodType = policySchema): PolicyDocument =>
  mapSections(policy, schema, '', (section, defaults) =>
    Object.fromEntries(
      Object.entries(section).filter(([key, value]) => !isDeepStrictEqual(value, defaults[key])),
    ),
  ) as PolicyDocument;

/** `schema.parse` cannot do this: the document is its output, with probabilities in ppm. */
export const decodePolicy = (document: PolicyDocument, schema: z.ZodType = policySchema): Policy =>
  mapSections(document, schema, '', (section, defaults) => ({
    ...section,
    ...Object.fromEntries(Object.entries(defaults).filter(([key]) => !(key in section))),
  })) as Policy;

/** Applies `transform` to each object of `value`, with the defaults of its added settings. */
function mapSections(
  value: unknown,
  schema: unknown,
  path: string,
  transform: (section: Section, defaults: Section) => Section,
): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const mapChild = (child: unknown, childSchema: unknown, key = '*'): unknown =>
    mapSections(child, childSchema, `${path}.${key}`, transform);
  if (schema instanceof z.ZodArray) {
    return (value as unknown[]).map((item) => mapChild(item, schema.element));
  }
  if (schema instanceof z.ZodRecord) {
    return mapValues(value as Section, (child) => mapChild(child, schema.valueType));
  }
  if (!(schema instanceof z.ZodObject)) {
    const innerType = (schema as Partial<z.ZodOptional> | undefined)?.def?.innerType;
    return innerType ? mapSections(value, innerType, path, transform) : value;
  }
  const shape = schema.shape as Record<string, z.ZodType>;
  const defaults = Object.entries(shape)
    .map(([key, setting]) => [key, setting.safeParse(undefined).data] as const)
    .filter(([key, data]) => data !== undefined && !storedDefaultPaths.has(`${path}.${key}`));
  const section = transform(value as Section, Object.fromEntries(defaults));
  return mapValues(section, (child, key) => mapChild(child, shape[key], key));
}

const mapValues = (section: Section, map: (value: unknown, key: string) => unknown): Section =>
  Object.fromEntries(Object.entries(section).map(([key, value]) => [key, map(value, key)]));
