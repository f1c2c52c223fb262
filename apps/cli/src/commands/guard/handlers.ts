import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { quoteShellWord } from '#common/text';
import { getConfiguredPolicy, loadEnvironment, resolveHome } from '#config';
import { limits } from '#contract/limits';
import { builtInRules, Guard, type GuardResult, verdictOf } from '#guard';
import { type GuardSettings, matchesAny, type Policy, type Verdict } from '#kernel';
import { formatList, type OutputOptions, printResult } from '../../output.js';
import { formatGuardReport, toJevSummary } from './format.js';

interface GuardOptions extends OutputOptions {
  explain?: boolean;
  batch?: boolean;
  rules?: boolean;
  jev?: boolean;
  cwd?: string;
  policy?: string;
}

type Classify = (command: string, cwd?: string) => GuardResult;

const exitCodes: Record<Verdict, number> = { allow: 0, deny: 1, ask: 2 };

export async function runGuard(words: string[], parsedOptions: GuardOptions): Promise<void> {
  const options = withTrailingOptions(words, parsedOptions);
  const policy = await loadCustomPolicy(options.policy ?? getConfiguredPolicy(process.env));
  const settings = policy?.guard;
  if (options.rules) return listRules(settings, options);
  const classify = createClassifier(settings, resolve(options.cwd ?? '.'));
  if (options.batch) {
    if (words.length > 0) throw new Error('--batch reads its commands from standard input.');
    return classifyBatch(classify);
  }
  const command = words.length === 1 ? words[0]! : words.map(quoteShellWord).join(' ');
  if (command.trim() === '') throw new Error("Give a command: standing guard 'git push --force'");
  const report = classify(command);
  const outcome = (await shouldAskJev(report, policy, options))
    ? await (await import('./jev.js')).judgeCommand(command, report)
    : undefined;
  const decision = (outcome?.action as Verdict | undefined) ?? verdictOf(report);
  const jev = outcome && toJevSummary(outcome);
  const result = { decision, ...report, jev };
  printResult(options, result, () => formatGuardReport(result, options.explain));
  process.exitCode = exitCodes[decision];
}

async function shouldAskJev(
  report: GuardResult,
  policy: Policy | undefined,
  { jev, cwd = '.' }: GuardOptions,
): Promise<boolean> {
  if (report.class !== 'unknown' || !jev) return false;
  if (loadEnvironment(process.env).TYPESAFE_API_KEY === undefined) return false;
  if (!policy) return true;
  const { resolveProjectContext } = await import('#integrations/hooks');
  return !matchesAny(resolveProjectContext(cwd).scope, policy.jev.off_in_scopes);
}

/** Options after a quoted command are Standing's; after an unquoted one, they are the command's. */
function withTrailingOptions(words: string[], options: GuardOptions): GuardOptions {
  if (words.length < 2 || !/\s/.test(words[0]!)) return options;
  const rest = words.splice(1);
  const unknownOption = rest.find((word) => !['--explain', '--json', '--no-jev'].includes(word));
  if (unknownOption !== undefined)
    throw new Error(`Put ${unknownOption} before the command, or inside its quotes.`);
  const flags = Object.fromEntries(rest.map((option) => [option.slice(2), true]));
  return { ...options, ...flags, jev: options.jev && !flags['no-jev'] };
}

/** Skips loading `balanced`, which has no guard settings. */
async function loadCustomPolicy(policy: string): Promise<Policy | undefined> {
  return policy === 'balanced' ? undefined : (await import('#policy')).loadPolicy(policy);
}

function createClassifier(settings: GuardSettings | undefined, directory: string): Classify {
  const guard = new Guard(settings);
  const standingHome = resolveHome(process.env);
  return (command, cwd) => {
    if (Buffer.byteLength(command) > limits.commandBytes) {
      throw new Error('command is over the limit of 1 MiB for a shell command');
    }
    // A row with `cwd` may come from another machine, so `home` is inferred from that path.
    const location = cwd ? { cwd: resolve(directory, cwd) } : { cwd: directory, home: homedir() };
    return guard.command(command, { ...location, standingHome });
  };
}

/** An invalid line yields class `unknown`, so that output lines match input lines. */
async function classifyBatch(classify: Classify): Promise<void> {
  let lineNumber = 0;
  let firstError: string | undefined;
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    lineNumber += 1;
    if (line.trim() === '') continue;
    let result: object;
    try {
      const { class: guardClass, rule } = classify(...parseBatchLine(line));
      result = { class: guardClass, rule };
    } catch (cause) {
      const error = `line ${lineNumber}: ${(cause as Error).message}`;
      firstError ??= error;
      result = { class: 'unknown', rule: 'bad-input', error };
    }
    if (!process.stdout.write(`${JSON.stringify(result)}\n`)) await once(process.stdout, 'drain');
  }
  if (firstError) throw new Error(firstError);
}

function parseBatchLine(line: string): [command: string, cwd?: string] {
  const { command, cwd } = (JSON.parse(line.trim()) ?? {}) as Record<string, unknown>;
  if (typeof command !== 'string')
    throw new Error('expected an object whose "command" is a string');
  if (cwd != null && typeof cwd !== 'string') throw new Error('"cwd" must be a string');
  return [command, cwd ?? undefined];
}

function listRules(settings: GuardSettings | undefined, options: OutputOptions): void {
  const rules = [...builtInRules.values(), ...(settings?.rules ?? [])]
    .map(({ id, advice, ...rule }) => ({ id, class: settings?.reclass[id] ?? rule.class, advice }))
    .sort((one, other) => one.id.localeCompare(other.id));
  printResult(options, rules, () => formatList(rules, ['RULE', 'CLASS', 'ADVICE'], Object.values));
}
