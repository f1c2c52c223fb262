import { writeSync } from 'node:fs';
import { escapeInvisible } from '#common/text';
import {
  createFailureReply,
  formatHookOutput,
  handleHookPayload,
  hookAdapters,
  type HookClient,
  type HookReply,
  HookRequestError,
} from '#integrations/hooks';
import { createRemoteContext, startWaitMs } from './remote.js';

/** Below the shortest installed hook timeout, 30 s, after which a client may run the call. */
const deadlineMs = 27_000;
/** Above `limits.bodyBytes`: a result payload includes the tool's output, which is then truncated. */
const payloadBytesMax = 64 * 1024 * 1024;

async function startService(): Promise<void> {
  const { ensureRunning } = await import('#local-runtime/daemon');
  await ensureRunning(process.env, { waitMs: startWaitMs });
}

function exitWithReply(client: HookClient, reply: HookReply): never {
  const { stdout, stderr } = formatHookOutput(client, reply);
  if (stderr) writeSync(2, `${stderr}\n`);
  if (stdout) writeSync(1, `${stdout}\n`);
  process.exit(0);
}

/** Runs `standing hook CLIENT [EVENT]` and exits the process. */
export function runHook(name = '', eventName?: string): void {
  const client = name.toLowerCase() as HookClient;
  if (!Object.hasOwn(hookAdapters, client)) {
    const clients = Object.keys(hookAdapters).join(', ');
    const cause = `its hook takes one of ${clients}, not "${escapeInvisible(name)}"`;
    writeSync(2, `Standing blocked this: ${cause}.\n`);
    // Exit code 2 blocks the call in every client.
    process.exit(2);
  }

  const chunks: Buffer[] = [];
  let byteCount = 0;
  const exitWithFailure = (error: unknown): never => {
    const head = chunks[0]?.toString() ?? '';
    const failedEventName = eventName ?? /"hook_event_name": ?"(\w+)"/.exec(head)?.[1];
    exitWithReply(client, createFailureReply(client, failedEventName, error));
  };
  process.on('uncaughtException', exitWithFailure);
  setTimeout(() => exitWithFailure(new Error(`It took over ${deadlineMs / 1_000} s.`)), deadlineMs);

  process.stdin.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    byteCount += chunk.length;
    if (byteCount > payloadBytesMax)
      exitWithFailure(new HookRequestError(413, 'The payload is over the limit of 64 MiB.'));
  });
  process.stdin.on('end', () => {
    const text = Buffer.concat(chunks)
      .toString()
      .replace(/^\uFEFF/, '');
    void handleHookPayload(
      (caller) => createRemoteContext(process.env, caller, startService),
      client,
      text,
      eventName,
    ).then((reply) => exitWithReply(client, reply));
  });
}
