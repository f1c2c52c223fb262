import { defineProgram, type Program } from '../../program.js';
import { define, queries, reads, revealsSecret } from '../../rule.js';

export const adjustsSystem = define.unknown(
  'system.adjust',
  'It changes a setting of this machine.',
);
export const reconfigures = define.dangerous(
  'system.reconfigure',
  "Let the user change this machine's kernel, clock, network and protections.",
);
const erasesLogs = define.dangerous('system.erase-logs', "Leave the system's logs as they are.");

const showsEnvironments = define.unknown(
  'process.environment',
  'It shows the variables of other processes.',
);

const ipChanges = 'del|delete|flush|down';

export const systemInformation: Program[] = [
  {
    names: `uname id whoami groups who w users last logname tty arch nproc uptime free df vmstat
      iostat mpstat vm_stat netstat lscpu lsmem lsusb lspci lsmod lsb_release sw_vers getconf locale
      pstree top htop system_profiler ioreg`,
    fallback: reads,
  },
  {
    names: 'ps',
    // BSD's `e` prints each process's environment.
    cases: [
      {
        rule: showsEnvironments,
        when: ({ args }) => /^(?=[auxw]*e)[auxwe]+$|^-E/.test(args[0] ?? ''),
      },
    ],
    fallback: reads,
  },
  { names: 'getent', cases: [{ rule: revealsSecret, words: 'shadow|gshadow' }], fallback: queries },
  {
    names: 'date',
    valueFlags: '-d --date -r --reference -f --file -s --set -v',
    inputs: '--file',
    cases: [
      { rule: reconfigures, flags: '-s --set' },
      {
        rule: adjustsSystem,
        unless: '-j',
        when: (cmd) => cmd.hasOption('-f') || /^\d/.test(cmd.operands[0] ?? ''),
      },
    ],
    fallback: reads,
    takesText: true,
  },
  defineProgram('hostname', { fallback: reads }, [
    { rule: adjustsSystem, words: '*' },
    { rule: adjustsSystem, flags: '-F --file' },
  ]),
  defineProgram('hostnamectl timedatectl localectl', { fallback: reads }, [
    { rule: reads, words: 'status|show|list-timezones' },
    { rule: adjustsSystem, words: '*' },
  ]),
  defineProgram('ss', { valueFlags: '-D', outputs: '-D --diag', fallback: reads }, [
    { rule: adjustsSystem, flags: '-K --kill' },
  ]),
  {
    names: 'ip',
    hasWordOptions: true,
    inspect(cmd) {
      if (cmd.operands[0] === 'netns' && cmd.operands[1] === 'exec')
        cmd.analyzeCommand(cmd.args.slice(cmd.args.indexOf('exec') + 2));
    },
    cases: [
      { rule: adjustsSystem, words: 'netns exec' },
      { rule: adjustsSystem, flags: '-b -batch' },
      { rule: reconfigures, words: `* ** ${ipChanges}` },
      { rule: reads, words: '* show|list|ls|get' },
      { rule: adjustsSystem, words: '* *' },
    ],
    fallback: reads,
  },
  defineProgram('ifconfig route arp', { fallback: reads }, [
    { rule: reconfigures, words: `** ${ipChanges}` },
    { rule: adjustsSystem, words: '* *' },
    { rule: adjustsSystem, flags: '-d -s -f' },
  ]),
  defineProgram('sysctl', { fallback: reads }, [
    { rule: reconfigures, flags: '-w --write -p --load --system' },
    { rule: reconfigures, operand: /=/ },
  ]),
  {
    names: 'journalctl',
    cases: [
      { rule: erasesLogs, flags: '--vacuum-time --vacuum-size --vacuum-files' },
      {
        rule: adjustsSystem,
        flags: '--rotate --flush --sync --setup-keys --update-catalog --relinquish-var',
      },
    ],
    outputs: '--cursor-file',
    valueFlags: '--cursor-file',
    fallback: reads,
  },
  defineProgram('dmesg', { valueFlags: '-F --file', inputs: '-F --file', fallback: reads }, [
    { rule: erasesLogs, flags: '-c -C --clear --read-clear' },
    { rule: adjustsSystem, flags: '-n -D -E --console-level --console-off --console-on' },
  ]),
  defineProgram('nvidia-smi', { fallback: adjustsSystem }, [
    {
      rule: reads,
      when: ({ args }) => args.every((arg) => /^(?:-L|-q|--query|--format)/.test(arg)),
    },
  ]),
];
