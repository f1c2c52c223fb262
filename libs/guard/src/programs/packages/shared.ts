import type { Invocation, Program } from '../../program.js';
import { builds, define, type Rule, runsCode, runsDownload } from '../../rule.js';
import { checkCwd, hasInheritedOption, installsGlobally, publishes } from '../project.js';

export const installs = define.routine('package.install', "It changes the project's dependencies.");
export const withdrawsRelease = define.dangerous(
  'package.withdraw',
  'Let the user withdraw a release or change who may publish it, since others depend on it.',
);
const installsFromUrl = define.unknown(
  'package.source',
  'It installs from an address, not from the usual registry.',
);

const packageUrl = /^(?:[a-z+]+:\/\/|(?:github|gitlab|bitbucket|gist):|git@)/;

export function inspectInstall(cmd: Invocation): Rule {
  checkCwd(cmd);
  if (hasInheritedOption(cmd, '-g --global --location --user --system --break-system-packages'))
    return installsGlobally;
  const hasUrl = cmd.args.some((arg) => arg.includes('://') || packageUrl.test(arg));
  return hasUrl || hasInheritedOption(cmd, '--registry') ? installsFromUrl : installs;
}

/** Yarn 1 and Changesets ignore `--dry-run`, and publish. */
const ignoresDryRun = /^(?:yarn|changeset)$/;

function isDryRun(cmd: Invocation): boolean {
  const { parent } = cmd;
  if (!parent || ignoresDryRun.test(parent.name)) return false;
  // The last occurrence wins, before or after the subcommand.
  const globalArgs = parent.args.slice(0, -parent.operands.length);
  return cmd.withArgs([...globalArgs, ...cmd.args]).isEnabled('--dry-run');
}

export const definePublisher = (names: string, valueFlags: string): Program => ({
  names,
  valueFlags,
  booleanFlags: `--dry-run -r --recursive -f --force --json --provenance --ignore-scripts --workspaces
    --build --skip-existing -s --silent -q --quiet -v --verbose --allow-dirty --allow-slow-types`,
  inspect: (cmd) => (isDryRun(cmd) ? builds : publishes),
});

/** Packages whose executable has a different name. */
const programsByPackage = new Map([
  ['@biomejs/biome', 'biome'],
  ['@playwright/test', 'playwright'],
  ['@angular/cli', 'ng'],
  ['@nestjs/cli', 'nest'],
  ['@vscode/vsce', 'vsce'],
  ['typescript', 'tsc'],
  ['aws-cdk', 'cdk'],
  ['firebase-tools', 'firebase'],
  ['netlify-cli', 'netlify'],
]);

/** Analyzes the executable of a package spec such as `eslint@9`. */
function inspectPackageRun(cmd: Invocation): Rule {
  const [spec, ...args] = cmd.operands;
  if (spec === undefined) return runsCode;
  const name = spec.replace(/(?<=.)(?:@|==)[\w.^~*-]{1,64}$/, '');
  const program = programsByPackage.get(name) ?? name;
  const interpreter = program.endsWith('.py') && !program.endsWith('manage.py') ? ['python'] : [];
  cmd.analyzeCommand([...interpreter, program, ...(args[0] === '--' ? args.slice(1) : args)]);
  return packageUrl.test(spec) ? runsDownload : builds;
}

interface RunnerOptions {
  valueFlags?: string;
  booleanFlags?: string;
  /** Options whose values are a working directory, extra packages and a shell script. */
  directory?: string;
  packages?: string;
  shell?: string;
}

/** Defines a command that executes its operands, such as `npx` or `uv run`. */
export const defineRunner = (
  names: string,
  {
    valueFlags = '',
    booleanFlags = '',
    directory = '',
    packages = '',
    shell = '',
  }: RunnerOptions = {},
): Program => ({
  names,
  valueFlags: `${valueFlags} ${directory} ${packages} ${shell}`,
  booleanFlags,
  stopsAtOperand: true,
  inspect(cmd) {
    cmd.enterDirectories(directory);
    for (const spec of cmd.getValues(packages))
      cmd.addFinding(packageUrl.test(spec) ? runsDownload : runsCode);
    const script = cmd.getValue(shell);
    if (script === undefined) return inspectPackageRun(cmd);
    cmd.analyzeScript([script, ...cmd.operands].join(' '));
    return builds;
  },
});
