import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { defaultClientConditions } from 'vite';

const compressAssets = {
  name: 'compress-assets',
  writeBundle({ dir }, files) {
    for (const name of Object.keys(files).filter((each) => each.startsWith('assets/')))
      writeFileSync(join(dir, `${name}.gz`), gzipSync(readFileSync(join(dir, name))));
  },
};

export default {
  plugins: [compressAssets],
  root: import.meta.dirname,
  logLevel: 'error',
  resolve: { conditions: ['standing-source', ...defaultClientConditions] },
  // `assetsInlineLimit: 0`, because the content security policy blocks data URLs.
  build: { outDir: '../../dist/console', emptyOutDir: true, assetsInlineLimit: 0 },
};
