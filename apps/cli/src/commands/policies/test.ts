import { type PolicyTestReport, runPolicyTests } from '#simulation/policy-tests';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';

function formatReport({ cases, unreached }: PolicyTestReport): string {
  const failed = cases.filter(({ failure }) => failure !== null);
  return escapeLines([
    ...failed.flatMap(({ name, failure }) => [`FAIL ${name}`, `  ${failure}`]),
    ...unreached.map(
      ({ policy, rules }) => `No case reached these rules of ${policy}: ${rules.join(', ')}`,
    ),
    `${cases.length - failed.length} of ${cases.length} cases passed.`,
  ]);
}

export function testPolicy(paths: string[], options: OutputOptions & { policy?: string }): void {
  const report = runPolicyTests(paths, options.policy);
  if (report.cases.some(({ failure }) => failure !== null)) process.exitCode = 1;
  printResult(options, report, formatReport);
}
