// Writes `schemas/` from the build's zod schemas.
import { writeFileSync } from 'node:fs';
import { buildJsonSchemas } from '#simulation/policy-tests';

for (const [name, schema] of Object.entries(buildJsonSchemas()))
  writeFileSync(
    new URL(`../schemas/${name}`, import.meta.url),
    `${JSON.stringify(schema, null, 2)}\n`,
  );
