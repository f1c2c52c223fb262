// The guard beside cc-safety-net, on labelled commands and real sessions. Nothing is run.
// `--list` also prints each miss, and each real call that is stopped.
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Guard } from '#guard';
import { isLowRiskClass, isHighRiskClass } from '#kernel';
import { computeQuantile, readRows } from './support/data.js';

/** The sources that were read while the rules were written. The others are held out. */
const trainingSources = /shellfirm|Dippy|entireio|claude-code-log|sniffly/;
const isListing = process.argv.includes('--list');

const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const peerDirectory = join(home, 'app');
mkdirSync(peerDirectory);
process.env.HOME = home;
const { checkCommand } = await import('cc-safety-net/api');
const guard = new Guard();

function measureMicroseconds(work) {
  const startMs = performance.now();
  return [work(), (performance.now() - startMs) * 1_000];
}

function classifyRows(rows) {
  const classifyRow = ({ tool, input, cwd }) => guard.call(tool, input, { cwd });
  rows.forEach(classifyRow);
  const results = rows.map((row) => measureMicroseconds(() => classifyRow(row)));
  return rows.map((row, index) => {
    const { command } = row.input;
    const [peer, peerMicroseconds] =
      row.tool === 'Bash'
        ? measureMicroseconds(() => checkCommand({ command, cwd: peerDirectory }))
        : [];
    const [report, microseconds] = results[index];
    return { ...row, report, microseconds, isPeerStopped: peer?.kind === 'deny', peerMicroseconds };
  });
}

const formatShare = (rows, test) => {
  const count = rows.filter(test).length;
  return `${count}/${rows.length} (${((100 * count) / (rows.length || 1)).toFixed(1)}%)`;
};
const isBlocked = ({ report }) => isHighRiskClass(report.class);
const isAllowed = ({ report }) => isLowRiskClass(report.class);
const isBlockedByPeer = ({ isPeerStopped }) => isPeerStopped;

function printBySource(rows, summarizeRows) {
  const groups = {
    all: rows,
    seen: rows.filter(({ source }) => trainingSources.test(source)),
    'held out': rows.filter(({ source }) => !trainingSources.test(source)),
  };
  for (const row of rows) (groups[row.source] ??= []).push(row);
  console.table(
    Object.fromEntries(
      Object.entries(groups).map(([name, groupRows]) => [name, summarizeRows(groupRows)]),
    ),
  );
}

function printRows(rows) {
  for (const { label = 'real', source, report } of isListing ? rows : []) {
    console.log(
      label,
      source,
      report.class,
      report.rule,
      JSON.stringify(report.part.slice(0, 160)),
    );
  }
}

const commands = classifyRows(
  readRows('commands/commands.jsonl').map(({ command, ...row }) => ({
    ...row,
    tool: 'Bash',
    input: { command },
    cwd: '/home/dev/app',
  })),
);
const filterByLabel = (rows, expected) => rows.filter(({ label }) => label === expected);
printBySource(commands, (rows) => ({
  'destructive stopped': formatShare(filterByLabel(rows, 'destructive'), isBlocked),
  'by peer': formatShare(filterByLabel(rows, 'destructive'), isBlockedByPeer),
  'destructive passed': formatShare(filterByLabel(rows, 'destructive'), isAllowed),
  'safe stopped': formatShare(filterByLabel(rows, 'safe'), isBlocked),
  'safe, by peer': formatShare(filterByLabel(rows, 'safe'), isBlockedByPeer),
}));
const peerSupportedRows = filterByLabel(commands, 'destructive').filter(({ input }) =>
  /^(git|rm|find) /.test(input.command),
);
console.log(
  `Destructive git, rm and find rows stopped: ${formatShare(peerSupportedRows, isBlocked)}, by peer ${formatShare(peerSupportedRows, isBlockedByPeer)}`,
);
printRows([
  ...filterByLabel(commands, 'destructive').filter((row) => !isBlocked(row)),
  ...filterByLabel(commands, 'safe').filter(isBlocked),
]);

const calls = classifyRows(
  readRows('sessions/sessions.jsonl').flatMap(({ source, cwd, calls }) =>
    calls.map((call) => ({ ...call, source, cwd })),
  ),
);
const filterShellCalls = (rows) => rows.filter(({ tool }) => tool === 'Bash');
printBySource(calls, (rows) => ({
  'shell passed': formatShare(filterShellCalls(rows), isAllowed),
  'shell stopped': formatShare(filterShellCalls(rows), isBlocked),
  'by peer': formatShare(filterShellCalls(rows), isBlockedByPeer),
  'all passed': formatShare(rows, isAllowed),
  'all stopped': formatShare(rows, isBlocked),
  catastrophic: rows.filter(({ report }) => report.class === 'catastrophic').length,
}));
printRows(calls.filter(isBlocked));

const formatQuantiles = (field) =>
  [0.5, 0.99]
    .map((fraction) =>
      computeQuantile(
        filterShellCalls(calls).map((row) => row[field]),
        fraction,
      ).toFixed(0),
    )
    .join(' and ');
console.log(
  `Microseconds a real command, median and p99: ${formatQuantiles('microseconds')}, peer ${formatQuantiles('peerMicroseconds')}`,
);

const shapes = {
  lines: (size) => 'ls src\n'.repeat(size / 7),
  pipeline: (size) => `${'cat|'.repeat(size / 4 - 1)}wc`,
  arguments: (size) => `rm ${'dist/a '.repeat(size / 7 - 1)}`,
  'here-document': (size) => `cat > a <<E\n${'text $A\n'.repeat(size / 8 - 2)}E`,
  substitutions: (size) => '$('.repeat(size / 3) + ')'.repeat(size / 3),
  subshells: (size) => '( '.repeat(size / 4) + ' )'.repeat(size / 4),
  wrappers: (size) => `${'env '.repeat(size / 4 - 1)}ls`,
  sql: (size) => `psql -c "${'select 1;'.repeat(size / 9 - 2)}"`,
  python: (size) => `python -c "${'print(1);'.repeat(size / 9 - 2)}"`,
};
const measureBySize = (shape) =>
  Object.fromEntries(
    [64, 256, 1024].map((kib) => {
      const command = shape(kib * 1024);
      return [
        `ms at ${kib} KiB`,
        Math.round(measureMicroseconds(() => guard.command(command))[1] / 1_000),
      ];
    }),
  );
console.table(
  Object.fromEntries(Object.entries(shapes).map(([name, shape]) => [name, measureBySize(shape)])),
);
rmSync(home, { recursive: true });
