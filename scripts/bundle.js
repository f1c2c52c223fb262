import { createRequire } from 'node:module';
import { resolveFromRoot, root } from './project.js';

const bundles = [
  {
    entryPoints: ['apps/hook/src/main.ts'],
    outfile: resolveFromRoot('dist', 'hook.cjs'),
    // The hook starts for every tool call, so it must not wait for Node's ESM loader.
    format: 'cjs',
    minify: true,
    // Needed only when the service is down, and loaded then.
    external: ['#local-runtime/daemon', '#redaction'],
  },
  {
    entryPoints: ['apps/hook/src/opencode-plugin.ts'],
    outfile: resolveFromRoot('dist', 'opencode-plugin.js'),
    format: 'esm',
  },
];

/** Returns the output paths. */
export function buildBundles() {
  // Not imported above: this file is loaded before the dependencies are installed.
  const { buildSync } = createRequire(import.meta.url)('esbuild');
  return bundles.map((options) => {
    buildSync({
      absWorkingDir: root,
      bundle: true,
      platform: 'node',
      target: 'node26',
      conditions: ['standing-source'],
      ...options,
    });
    return options.outfile;
  });
}
