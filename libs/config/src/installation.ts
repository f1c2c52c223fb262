import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

/** Resolves `segments` against the package's root directory. */
export const resolvePackagePath = (...segments: string[]): string =>
  join(dirname(require.resolve('#package')), ...segments);

export const { version } = require('#package') as { version: string };
