import { existsSync } from 'node:fs';
import { parsePolicy, readPolicy, toPolicyCheckResponse } from '#policy';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatBacktest, formatPolicies, formatPolicySource, formatProgressBar } from './format.js';

const labelOrDigest = /^(?:[\w.-]+@\d+|[\da-f]{32})$/;

/** Validates locally, so that errors include the file path. */
export function readValidPolicySource(nameOrPath: string): string {
  const [source, path] = readPolicy(nameOrPath);
  parsePolicy(source, path);
  return source;
}

export const listPolicies = withService(async ({ policies }, options: OutputOptions) =>
  printResult(options, await policies.list(), formatPolicies),
);

export const showPolicy = withService(async ({ policies }, name: string, options: OutputOptions) =>
  printResult(options, await policies.read(name), ({ source }) => formatPolicySource(source)),
);

export function checkPolicy(nameOrPath: string, options: OutputOptions): void {
  const [source, path] = readPolicy(nameOrPath);
  const check = toPolicyCheckResponse(source);
  if (!check.valid) process.exitCode = 1;
  const errors = check.faults.map(({ line, message }) => `${path}:${line}: ${message}`);
  printResult(options, check, ({ valid, label, digest }) =>
    valid ? `${label} (${digest}) is valid.` : escapeLines(errors),
  );
}

export const switchPolicy = withService(async (client, name: string, options: OutputOptions) => {
  const isStored = labelOrDigest.test(name) && !existsSync(name);
  const request = isStored ? { policy: name } : { source: readValidPolicySource(name) };
  const reply = await client.policies.switch(request);
  const state = reply.changed ? 'is now' : 'was already';
  printResult(options, reply, ({ label, digest }) => `${label} (${digest}) ${state} in force.`);
});

type BacktestOptions = OutputOptions & { limit: number };

export const runBacktest = withService(
  async ({ policies }, name: string, options: BacktestOptions) => {
    const request = { source: readValidPolicySource(name), limit: options.limit };
    const result = await policies
      .backtest(request, (progress) => drawProgressLine(formatProgressBar(progress)))
      .finally(() => drawProgressLine(''));
    printResult(options, result, formatBacktest);
  },
);

function drawProgressLine(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${line}\x1b[K`);
}
