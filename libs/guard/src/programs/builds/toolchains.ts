import { type Case, defineProgram, type Invocation, type Program } from '../../program.js';
import { builds, queries, reads, runsCode } from '../../rule.js';
import { installs, withdrawsRelease } from '../packages/shared.js';
import { checkCwd, destroysData, installsGlobally, publishes } from '../project.js';

const goOutputs = '-o -coverprofile -cpuprofile -memprofile -trace -outputdir';
const goScriptOptions = '-exec -toolexec -vettool --exec --toolexec --vettool';

const cargoFlags = '-p --package -F --features --config -Z';

function inspectGo(cmd: Invocation): void {
  if (!/^(?:version|env|doc|help)$/.test(cmd.operands[0] ?? '')) checkCwd(cmd, cmd.getValues('-C'));
  cmd.analyzeScriptOptions(goScriptOptions);
}

function defineToolchain(names: string, outputs: string, flags: string, cases: Case[]): Program {
  const valueFlags = `${outputs} ${flags}`;
  return { names, valueFlags, outputs, hasHelp: true, inspect: checkCwd, cases };
}

const buildPublishCases = (words: string): Case[] => [
  { rule: publishes, words, unless: '-n --dry-run' },
  { rule: builds, words },
];

export const toolchains: Program[] = [
  {
    names: 'go',
    hasWordOptions: true,
    hasHelp: true,
    valueFlags: `${goOutputs} ${goScriptOptions} -C -run -tags -bench -ldflags -gcflags -timeout -count -skip`,
    outputs: goOutputs,
    inspect: inspectGo,
    cases: [
      { rule: reads, words: 'version|help' },
      { rule: installsGlobally, words: 'env', flags: '-w -u' },
      { rule: installsGlobally, words: 'clean', flags: '-modcache -i' },
      { rule: installsGlobally, words: 'install' },
      { rule: queries, words: 'env|list|doc' },
      { rule: installs, words: 'get|mod|work' },
      { rule: builds, words: 'build|test|vet|fmt|fix|clean|generate' },
      { rule: builds, words: 'tool cover|pprof|nm|golangci-lint|staticcheck' },
      { rule: runsCode, words: 'run' },
    ],
  },
  {
    ...defineToolchain('cargo', '--target-dir --out-dir', cargoFlags, [
      ...buildPublishCases('publish'),
      { rule: withdrawsRelease, words: 'yank', unless: '--undo' },
      { rule: withdrawsRelease, words: 'owner', flags: '-a --add -r --remove' },
      { rule: installsGlobally, words: 'install|uninstall|login' },
      { rule: runsCode, words: 'run|r' },
      { rule: runsCode, flags: '--config' },
      { rule: installs, words: 'add|remove|rm|update|fetch|vendor|generate-lockfile' },
      { rule: queries, words: 'tree|metadata|search|info|version|audit|outdated' },
      { rule: builds, words: 'build|b|check|c|test|t|bench|clippy|fmt|fix|doc|clean|package' },
      { rule: builds, words: 'nextest|deny|llvm-cov' },
    ]),
    inspect(cmd) {
      // `+nightly` picks a toolchain, and the subcommand follows it.
      if (cmd.operands[0]?.startsWith('+')) cmd.operands.shift();
      checkCwd(cmd);
    },
  },
  defineToolchain('dotnet', '-o --output', '-c --configuration --filter', [
    { rule: publishes, words: 'nuget push' },
    { rule: withdrawsRelease, words: 'nuget delete' },
    { rule: destroysData, words: 'ef database drop', unless: '--dry-run' },
    { rule: installsGlobally, words: 'tool|workload' },
    { rule: installs, words: 'add|remove|restore' },
    { rule: builds, words: 'build|test|clean|format|pack|publish|list' },
  ]),
  defineToolchain('swift zig stack cabal dune meson', '--prefix', '', [
    ...buildPublishCases('upload'),
    { rule: builds, words: 'build|test|fmt|format|clean|compile|setup' },
    { rule: installs, words: 'package resolve|update|clean' },
  ]),
  defineToolchain('dart flutter', '-o --output', '', [
    ...buildPublishCases('pub publish'),
    { rule: installs, words: 'pub get|add|remove|upgrade|outdated' },
    { rule: builds, words: 'build|test|analyze|format|fix|clean|compile|doctor' },
  ]),
  defineToolchain('bazel bazelisk buck2', '', '', [
    { rule: runsCode, flags: '--run_under' },
    { rule: builds, words: 'build|test|coverage|query|cquery|info|clean|fetch' },
  ]),
  defineToolchain('goreleaser', '', '-f --config', [
    { rule: builds, words: 'check|build' },
    { rule: publishes, words: 'release', unless: '--snapshot' },
  ]),
  {
    ...defineToolchain('cmake', '-B --build', '-S -D -G -t --target --config', [
      { rule: runsCode, flags: '-P' },
      { rule: installsGlobally, flags: '--install' },
      { rule: installsGlobally, when: (cmd) => cmd.getValues('-t --target').includes('install') },
      { rule: builds },
    ]),
    inspect(cmd) {
      const [first, verb = '', ...rest] = cmd.args;
      if (first !== '-E') return checkCwd(cmd);
      cmd.analyzeCommand(verb.startsWith('remove') ? ['rm', '-r', ...rest] : [verb, ...rest]);
      return runsCode;
    },
  },
  defineProgram('rustup', { hasHelp: true, fallback: installsGlobally }, [
    { rule: queries, words: 'show|which|check' },
  ]),
];
