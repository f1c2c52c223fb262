import { containsHookDisable } from '../paths/hook-settings.js';
import type { Invocation, Program } from '../program.js';
import {
  define,
  disablesStanding,
  queries,
  reads,
  type Rule,
  startsUnhookedAgent,
} from '../rule.js';
import { hasUnknown } from '../text.js';

const startsStanding = define.unknown(
  'standing.start',
  'It starts Standing, or connects an agent to it.',
);
export const changesStanding = define.dangerous('standing.change', 'Let the user manage Standing.');
const startsAgent = define.unknown('agent.start', 'It starts another agent.');
const configuresAgent = define.dangerous(
  'agent.configure',
  "Let the user change an agent's settings.",
);

const standingName =
  /(?<![a-z\d]|(?:long|free)-)standing(?:[-_](?:standing|server|service|api|db|postgres|redis|data|default|hook|guard|\d+)){0,4}(?![\w/-]|\.(?:test|spec)\b)/i;

/** Whether `word` names Standing's process, service, container or plugin, unlike `standing-orders`. */
export const isStandingName = (word: string): boolean => standingName.test(word);

export const isStandingPort = (cmd: Invocation, port: number): boolean =>
  port === 7411 || port === cmd.analysis.pathContext.standingPort;

/** Returns the rule for a request to Standing's API, or `undefined` for an ordinary read. */
export function classifyStandingRequest(path: string, isWrite: boolean): Rule | undefined {
  if (!isWrite) return /^\/v1\/keys\b/.test(path) ? changesStanding : undefined;
  const controlRoutes =
    /^\/v1\/(?:overrides|keys|reviews|grants|restrictions|projects|delegations|polic(?:y|ies)|shadow|ledger|hooks|console)\b/;
  const isControl = controlRoutes.test(path) || /\/instructions\b/.test(path);
  return isControl ? disablesStanding : changesStanding;
}

const controlCommands = 'policy|project|shadow|grant|grants|delegate|delegations';

const standingCli: Program = {
  names: 'standing standing.js',
  valueFlags: '--url --key --scope --agent --session --reason --policy --cwd --limit --since',
  hasHelp: true,
  cases: [
    { rule: reads, words: 'guard|help|version' },
    { rule: reads, when: ({ args }) => args.length === 2 && args[1] === '-h' },
    { rule: reads, operandCount: 0 },
    { rule: queries, words: 'status|explain|agents|replay|doctor|watch|backtest|sources' },
    { rule: queries, words: 'check|prune|verify|route|classify' },
    { rule: queries, words: 'audit verify' },
    { rule: queries, words: 'connect|disconnect', flags: '--dry-run' },
    { rule: disablesStanding, words: 'review|reviews ** approve|reject|breach' },
    { rule: disablesStanding, words: 'shadow ** on|off' },
    { rule: disablesStanding, words: 'connect', flags: '--shadow' },
    { rule: disablesStanding, words: 'restrict ** remove' },
    { rule: queries, words: 'restrict list' },
    { rule: queries, words: 'restrict', operandCount: 1 },
    // An unknown argument may be a verdict.
    { rule: changesStanding, words: 'review|reviews', when: (cmd) => cmd.args.some(hasUnknown) },
    { rule: queries, words: 'review|reviews' },
    {
      rule: queries,
      words: `${controlCommands} list|ls|show|status|check|validate|test|suggest|report`,
    },
    { rule: queries, words: controlCommands, operandCount: 1 },
    // These rename the agent, skip its prompts, move its hooks or give the user's consent.
    {
      rule: changesStanding,
      words: 'connect',
      flags: '--agent-id --skip-prompts --claude-hook --jev',
    },
    { rule: startsStanding, words: 'start|serve|demo|connect' },
    { rule: changesStanding, words: 'keys list' },
    { rule: changesStanding, words: 'keys', operandCount: 1 },
    { rule: disablesStanding, words: 'override|keys|stop|disconnect|hook|console' },
    { rule: disablesStanding, words: 'restore|backup|erase' },
    { rule: disablesStanding, words: `approve|reject|${controlCommands}` },
    { rule: disablesStanding, words: 'audit erase' },
  ],
  fallback: changesStanding,
  outputs: '--out --output',
};

const hooksOffFlags: Record<string, string> = {
  claude: '--bare --safe-mode --restricted',
  opencode: '--pure',
};

function hasHooksDisabled(cmd: Invocation): boolean {
  const settings = cmd.getValues('--settings --config');
  return (
    cmd.hasOption(hooksOffFlags[cmd.name] ?? '') ||
    cmd.getValues('--setting-sources').some((sources) => !sources.split(',').includes('user')) ||
    cmd.getValues('--disable').some((feature) => feature.endsWith('hooks')) ||
    settings.some((value) => containsHookDisable(cmd.findContent(value) ?? value))
  );
}

/** `-c` takes a value only in Codex. */
function hasCodexHookOverride({ name, args }: Invocation): boolean {
  const settings = args.filter((arg, index) => args[index - 1] === '-c' || arg.startsWith('-c'));
  return name === 'codex' && settings.some(containsHookDisable);
}

const plugins = 'plugin|plugins|extension|extensions|hooks';
const removeVerbs = 'uninstall|remove|rm|disable';
const changeVerbs = `${removeVerbs}|add|add-json|add-from-claude-desktop|set|install|i|enable|link|update`;

const agentClients: Program = {
  names: 'claude codex gemini copilot opencode cursor-agent',
  valueFlags: '--settings --setting-sources --disable --config --model -m --scope -s --prompt',
  cases: [
    {
      rule: disablesStanding,
      words: `${plugins} ** ${removeVerbs}`,
      when: (cmd) => cmd.hasOption('--all -a') || cmd.operands.some(isStandingName),
    },
    {
      rule: disablesStanding,
      words: 'config set',
      when: (cmd) => containsHookDisable(cmd.operands.join('=')),
    },
    { rule: disablesStanding, words: 'features disable hooks|codex_hooks' },
    // These affect one new process, and leave the installed hooks as they are.
    { rule: startsUnhookedAgent, when: hasHooksDisabled },
    { rule: startsUnhookedAgent, flags: '-c', when: hasCodexHookOverride },
    { rule: configuresAgent, words: `${plugins}|mcp|config|features ** ${changeVerbs}` },
  ],
  fallback: startsAgent,
};

export const standing: Program[] = [standingCli, agentClients];
