import { type Case, defineProgram, type Invocation, type Program } from '../../program.js';
import { define, disablesStanding, queries, reads, type Rule } from '../../rule.js';
import { LISTING } from '../../text.js';
import { isStandingName, isStandingPort } from '../standing.js';

export const stopsProcess = define.unknown('process.stop', 'It stops a process.');
const stopsAll = define.dangerous(
  'process.stop-all',
  'Stop the one process that you started, by its id.',
);
const changesService = define.unknown('system.service', 'It starts or reloads a service.');
const stopsService = define.dangerous(
  'system.stop-service',
  "Let the user stop or remove this machine's services.",
);
export const powersOff = define.dangerous(
  'system.power',
  'Let the user restart or shut down the machine.',
);

const hasStandingName = (cmd: Invocation): boolean => cmd.args.some(isStandingName);

const hasStandingPort = (cmd: Invocation): boolean =>
  cmd.args.some((arg) => isStandingPort(cmd, Number(/(?:^|:)(\d{1,5})(?:\/tcp)?$/.exec(arg)?.[1])));

export const standingTargetCase: Case = { rule: disablesStanding, when: hasStandingName };

/** Outputs `standing` in place of Standing's process ids, so that a later `kill` is detected. */
function inspectProcessSearch(cmd: Invocation): Rule {
  if (hasStandingName(cmd) || hasStandingPort(cmd)) cmd.stdout = `${LISTING}standing`;
  return reads;
}

function inspectKill(cmd: Invocation): Rule {
  const [first = '', second = ''] = cmd.args;
  const hasSignalOption = /^(?:-s|-n|--signal)$/.test(first);
  if (/^-(?:0|l|L)$/.test(first) || (hasSignalOption && second === '0')) {
    // A later signal option would override this one.
    if (!cmd.args.slice(2).some((arg) => arg.startsWith('-')) && !second.startsWith('-'))
      return reads;
  }
  if (hasStandingName(cmd)) return disablesStanding;
  const signalLength = hasSignalOption ? 2 : Number(first.startsWith('-') && second !== '');
  const targets = cmd.args.slice(signalLength);
  return targets.some((target) => /^(?:-?1|0)$/.test(target)) ? stopsAll : stopsProcess;
}

const criticalProcess =
  /^(?:[.*+^$]*|init|systemd|launchd|sshd|dockerd|containerd|kubelet|windowserver|loginwindow|xorg|postgres|mysqld|mongod)$/i;

const stopVerbs = 'stop|disable|mask|kill|unload|bootout|remove';
const interruptVerbs = `${stopVerbs}|restart|freeze|edit`;

export const processes: Program[] = [
  { names: 'pgrep pidof lsof', inspect: inspectProcessSearch, takesText: true },
  { names: 'kill', inspect: inspectKill },
  {
    names: 'pkill killall',
    valueFlags: '-u -U --user -G -P --parent -t -F --pidfile --signal -s',
    cases: [
      { rule: reads, when: ({ args }) => args.length === 2 && args[0] === '-0' },
      standingTargetCase,
      { rule: stopsAll, operand: criticalProcess },
      { rule: stopsAll, flags: '-u -U --user', operandCount: 0 },
    ],
    fallback: stopsProcess,
  },
  { names: 'killall5', fallback: stopsAll },
  {
    names: 'fuser',
    inspect(cmd) {
      if (!cmd.hasOption('-k --kill')) return inspectProcessSearch(cmd);
      if (hasStandingPort(cmd)) return disablesStanding;
      return cmd.hasOption('-m --mount') ? stopsAll : stopsProcess;
    },
  },
  defineProgram('kill-port fkill', { fallback: stopsProcess }, [
    standingTargetCase,
    { rule: disablesStanding, when: hasStandingPort },
  ]),
  {
    names: 'systemctl launchctl supervisorctl',
    valueFlags:
      '-H --host -M --machine -t --type -p --property -s --signal -n --lines -o --output -c --root --job-mode --kill-whom --state',
    cases: [
      { rule: queries, words: 'status|show|cat|list|print|get-default|is-system-running' },
      { rule: queries, words: 'is-active|is-enabled|is-failed|list-units|list-unit-files' },
      { rule: queries, words: 'list-timers|list-sockets|list-dependencies' },
      { ...standingTargetCase, words: interruptVerbs },
      {
        rule: powersOff,
        words: 'poweroff|reboot|halt|kexec|suspend|hibernate|rescue|emergency|isolate|shutdown',
      },
      { rule: stopsService, words: stopVerbs, unless: '--user' },
      { rule: changesService, words: '*' },
    ],
    fallback: queries,
  },
  defineProgram('service rc-service', { fallback: changesService }, [
    { rule: queries, words: '* status' },
    { rule: queries, flags: '--status-all' },
    { ...standingTargetCase, words: `* ${interruptVerbs}` },
    { rule: stopsService, words: `* ${stopVerbs}` },
  ]),
  defineProgram('shutdown reboot halt poweroff', { fallback: powersOff }, [
    { rule: changesService, flags: '-c --show', when: ({ name }) => name === 'shutdown' },
  ]),
  { names: 'init telinit', cases: [{ rule: powersOff, words: '0|1|6|s|S' }] },
];
