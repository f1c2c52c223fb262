#!/usr/bin/env node
/* eslint-disable @typescript-eslint/no-require-imports -- the hook must not wait for the ESM loader */
const [command, client, event] = process.argv.slice(2);

if (command === 'hook' && !client?.startsWith('-')) {
  try {
    require('../dist/hook.cjs').runHook(client, event);
  } catch (error) {
    // Most clients run the call after any other exit code.
    console.error(
      `Standing blocked this: its hook did not start (${error.code ?? error.message}).`,
    );
    process.exit(2);
  }
} else {
  import('../dist/apps/cli/src/main.js');
}
