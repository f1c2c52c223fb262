import { isPlainRead } from '../command-trace.js';
import { isWithin } from '../paths/path-context.js';
import type { Inspector, Invocation, Program } from '../program.js';
import { define, raisesPrivilege, reads, type Rule, runsCode } from '../rule.js';
import { hasUnknown, LISTING, propagateTaint, splitWords, UNKNOWN } from '../text.js';
import { showsEnvironment } from './builtins.js';

/** Analyzes the command after any `NAME=value` words. Returns whether there is a command. */
function analyzeWithVariables(cmd: Invocation, words: string[]): boolean {
  cmd.enterProcess(cmd.getValue('--chdir') ?? cmd.getValue(cmd.name === 'env' ? '-C' : '-D'));
  const start = words.findIndex((word) => !/^\w+=/.test(word) && word !== '-');
  for (const word of start === -1 ? words : words.slice(0, start)) {
    const equals = word.indexOf('=');
    if (equals > 0)
      cmd.shell.assignVariable(word.slice(0, equals), word.slice(equals + 1), cmd.frame, true);
  }
  if (start !== -1) cmd.analyzeCommand(words.slice(start));
  return start !== -1;
}

function inspectEnv(cmd: Invocation): Rule {
  const split = cmd.getValue('-S --split-string');
  if (split === undefined)
    return analyzeWithVariables(cmd, cmd.operands) ? reads : showsEnvironment;
  cmd.analyzeScript(`env ${split} "$@"`, cmd.operands);
  return reads;
}

const readsWithPrivilege = define.unknown('privilege.read', 'It only reads, with extra privilege.');

/** Paths that commonly hold secrets which only root can read, and patterns that may match them. */
const privatePath =
  /^\/(?:root|proc\/[^/]+\/(?:environ|mem)|dev|run\/secrets|var\/(?:lib|run|backups))(?:\/|$)|^\/etc\/(?:ssh|ssl|pki|sudoers|security|krb5|wireguard|kubernetes|rancher|letsencrypt|mysql|netplan|networkmanager)|^\/(?!var\/log\/).*[*?[]|shadow|secret|private|passw(?:or)?d.|token|credential/i;

function inspectSudo(cmd: Invocation): Rule | void {
  const trace = cmd.analysis.runTraced(() => analyzeWithVariables(cmd, cmd.operands));
  const { workspace, home } = cmd.analysis.pathContext;
  const mayHoldSecrets = (path: string): boolean =>
    !isWithin(path, workspace) &&
    (privatePath.test(path) ||
      cmd.classifyPath(path).zone === 'critical' ||
      (/^\/(?:home|Users)\//.test(path) && !isWithin(path, home)));
  const readsSecrets = trace.effects.some(
    ({ action, resource }) => action === 'read' && mayHoldSecrets(resource),
  );
  // `-S` and `-A` supply a password, `-e` edits its operands, and a variable may load code.
  const isPlain =
    !cmd.hasOption('-S -A -e -R --stdin --askpass --edit') && !cmd.operands[0]?.includes('=');
  if (isPlain && isPlainRead(trace) && !readsSecrets) return readsWithPrivilege;
}

/** Splits `stdin` into arguments. Unknown input may be many paths, so it becomes a glob. */
function parseItems(stdin: string | undefined, isByLine: boolean): string[] {
  const isListing = stdin?.startsWith(LISTING);
  const text = isListing ? stdin!.slice(1) : stdin;
  if (text === undefined || hasUnknown(text) || text.includes('\0'))
    return [`${propagateTaint(text)}*`];
  if (isListing || isByLine) return text.split('\n').filter(Boolean);
  return splitWords(text.replace(/["'\\]/g, ''));
}

/** Analyzes `words` with `items` substituted for `placeholder`, or appended if it is absent. */
export function analyzeForEach(
  cmd: Invocation,
  words: string[],
  items: string[],
  placeholder?: string,
): void {
  const hasPlaceholder = placeholder && words.some((word) => word.includes(placeholder));
  if (!hasPlaceholder) return cmd.analyzeCommand([...words, ...items], UNKNOWN);
  const commandLength = words.reduce((sum, word) => sum + word.length, 0);
  for (const item of new Set(items)) {
    cmd.analysis.consumeBudget(commandLength * (1 + item.length / 8));
    const itemWords = words.map((word) => word.replaceAll(placeholder, () => item));
    cmd.analyzeCommand(itemWords, UNKNOWN);
  }
}

function inspectXargs(original: Invocation): void {
  // `-iR` is the older form of `-I R`.
  const optionCount = original.args.length - original.operands.length;
  const cmd = original.withArgs(
    original.args.map((arg, index) => (index < optionCount ? arg.replace(/^-i(?=.)/, '-I') : arg)),
  );
  const placeholder =
    cmd.getValue('-I -J --replace') ?? (cmd.hasOption('-i --replace') ? '{}' : undefined);
  const hasCustomInput =
    cmd.hasOption('-a --arg-file -d --delimiter') && !cmd.stdin?.startsWith(LISTING);
  const items = parseItems(hasCustomInput ? undefined : cmd.stdin, placeholder !== undefined);
  analyzeForEach(cmd, cmd.operands.length > 0 ? cmd.operands : ['echo'], items, placeholder);
  original.stdout = cmd.stdout;
}

function inspectParallel(cmd: Invocation): Rule {
  const index = cmd.operands.indexOf(':::');
  const template = (index === -1 ? cmd.operands : cmd.operands.slice(0, index)).join(' ');
  const items = index === -1 ? parseItems(cmd.stdin, true) : cmd.operands.slice(index + 1);
  const text = template.includes('{}') ? template : `${template} {}`;
  analyzeForEach(cmd, ['sh', '-c', text], items, '{}');
  return runsCode;
}

interface WrapperOptions extends Partial<Program> {
  /** The number of operands before the command. */
  skipCount?: number;
}

/** Defines a program that executes its operands. */
function defineWrapper(
  names: string,
  valueFlags: string,
  booleanFlags: string,
  { skipCount = 0, ...overrides }: WrapperOptions = {},
): Program {
  const inspect: Inspector = (cmd) => {
    const start = cmd.operands[skipCount] === '--' ? skipCount + 1 : skipCount;
    cmd.analyzeCommand(cmd.operands.slice(start));
  };
  const syntax = { valueFlags, booleanFlags, stopsAtOperand: true, takesText: true };
  return { names, ...syntax, fallback: reads, inspect, ...overrides };
}

const tracer = { outputs: '-o --output', fallback: runsCode };
const privileged = { fallback: raisesPrivilege };

export const wrappers: Program[] = [
  defineWrapper('nohup noglob nocorrect busybox toybox', '', ''),
  defineWrapper('setsid', '', '-c -f -w --ctty --fork --wait'),
  defineWrapper('unbuffer', '', '-p'),
  defineWrapper('chronic', '', '-e -v'),
  defineWrapper('exec', '-a', '-c -l'),
  defineWrapper('nice', '-n --adjustment', '-0 -1 -2 -3 -4 -5 -6 -7 -8 -9'),
  defineWrapper('ionice', '-c -n -p -P -u --class --classdata --pid --pgid --uid', '-t --ignore'),
  defineWrapper('caffeinate', '-t -w', '-d -i -m -s -u'),
  defineWrapper('stdbuf', '-i -o -e --input --output --error', ''),
  defineWrapper(
    'timeout gtimeout',
    '-s -k --signal --kill-after',
    '-v --verbose --foreground --preserve-status',
    { skipCount: 1 },
  ),
  defineWrapper('taskset', '', '-a -c -p --all-tasks --cpu-list --pid', { skipCount: 1 }),
  defineWrapper(
    'chrt',
    '-D -P -T --sched-deadline --sched-period --sched-runtime',
    '-a -b -d -f -i -m -o -p -r -R -v --batch --deadline --fifo --idle --other --rr',
    { skipCount: 1 },
  ),
  defineWrapper(
    'strace',
    '-a -b -e -E -I -o -O -p -P -s -S -u -U -X --output',
    '-A -c -C -d -D -f -i -k -n -q -r -t -T -v -w -x -y -Y -z -Z',
    tracer,
  ),
  defineWrapper(
    'ltrace',
    '-a -A -D -e -F -l -n -o -p -s -u -w -x --output',
    '-b -c -C -f -i -L -r -S -t -T',
    tracer,
  ),
  defineWrapper('xvfb-run', '-e -f -n -p -s -w --server-args', '-a -l --auto-servernum', {
    fallback: runsCode,
  }),
  defineWrapper('valgrind proxychains torsocks', '', '-q -v', { fallback: runsCode }),
  defineWrapper('chroot', '--groups --userspec', '--skip-chdir', { ...privileged, skipCount: 1 }),
  defineWrapper(
    'nsenter',
    '-t -G -S -W --target --setgid --setuid',
    '-a -C -F -i -m -n -p -r -T -u -U -w -Z',
    privileged,
  ),
  defineWrapper(
    'unshare',
    '-G -R -S -w --root --setgid --setuid --wd',
    '-c -C -f -i -m -n -p -r -T -u -U',
    privileged,
  ),
  defineWrapper(
    'time gtime',
    '-f -o --format --output',
    '-a -h -l -p -q -v --append --portability --quiet --verbose',
    { outputs: '-o --output' },
  ),
  defineWrapper(
    'env cross-env',
    '-a -u -C -S -P --argv0 --unset --chdir --split-string',
    '-0 -i -v --null --ignore-environment --debug',
    { inspect: inspectEnv },
  ),
  defineWrapper(
    'sudo doas pkexec run0',
    '-u -g -h -p -C -D -R -T -U -r -t --user --group --chdir',
    '-A -b -B -E -H -i -k -n -P -s -S --preserve-env --login --non-interactive',
    { ...privileged, inspect: inspectSudo },
  ),
  {
    names: 'su runuser sg',
    valueFlags: '-c -s -u -g -G -w --command --session-command --shell',
    takesText: true,
    fallback: raisesPrivilege,
    inspect(cmd) {
      cmd.analyzeScriptOptions('-c --command --session-command');
      cmd.analyzeCommand(cmd.trailingOperands ?? []);
    },
  },
  {
    ...defineWrapper(
      'flock',
      '-w -E --timeout --wait --conflict-exit-code',
      '-e -F -n -o -s -u -x --close --exclusive --nonblock --shared --unlock --verbose',
    ),
    inspect(cmd) {
      const [file, first, ...rest] = cmd.operands;
      cmd.checkAccess('list', file);
      if (first === '-c' || first === '--command') cmd.analyzeScript(rest.join(' '));
      else if (first !== undefined) cmd.analyzeCommand([first, ...rest]);
    },
  },
  {
    ...defineWrapper(
      'watch',
      '-n -q --interval --equexit',
      '-b -c -d -e -g -p -t -w -x --beep --color --differences --errexit --chgexit --precise --exec',
    ),
    inspect: (cmd) =>
      cmd.hasOption('-x --exec')
        ? cmd.analyzeCommand(cmd.operands)
        : cmd.analyzeScript(cmd.operands.join(' ')),
  },
  {
    names: 'script',
    valueFlags: '-c -B -E -I -m -o -O -T --command',
    outputs: '-B -I -O -T',
    fallback: runsCode,
    inspect(cmd) {
      cmd.analyzeScriptOptions('-c --command');
      cmd.checkAccess('write', cmd.operands[0]);
      cmd.analyzeCommand(cmd.operands.slice(1));
    },
  },
  {
    names: 'hyperfine concurrently',
    valueFlags: '-w -p -n -c --warmup --runs --prepare --cleanup --names',
    fallback: runsCode,
    inspect(cmd) {
      for (const script of cmd.operands)
        cmd.analyzeScript(script.replace(/^(?:p?npm|yarn|bun):/, 'run-s '));
      if (cmd.name === 'hyperfine') cmd.analyzeScriptOptions('-p -c --prepare --cleanup');
    },
  },
  {
    ...defineWrapper(
      'xargs',
      '-I -J -L -n -P -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file --process-slot-var',
      // `-e`, `-i` and `-l` take only an attached value.
      '-0 -e -i -l -o -p -r -t -x --null --eof --replace --max-lines --open-tty --interactive --verbose --exit',
    ),
    inputs: '-a --arg-file',
    inspect: inspectXargs,
  },
  {
    ...defineWrapper('parallel', '-j -n -N -P -S --jobs', '-0 -k -q -u -v -X --bar --keep-order'),
    inspect: inspectParallel,
  },
];
