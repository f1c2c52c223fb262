import { describeDeployment } from '../effects/services.js';
import type { Invocation, Program } from '../program.js';
import { builds, define, edits, queries, revealsSecret, type Rule, runsCode } from '../rule.js';
import {
  defineService,
  inspectRemoteExec,
  inspectRemoteOption,
  inspectRemoteShell,
} from './service.js';
import { changesService, deletesResource } from './verbs.js';

const destroysStack = define.dangerous(
  'infrastructure.destroy',
  'Show the plan of what would be destroyed, and let the user carry it out.',
);
const appliesUnreviewed = define.dangerous(
  'infrastructure.auto-approve',
  'Make a plan, and let the user read it before it is applied.',
);
const altersState = define.dangerous(
  'infrastructure.state',
  'Change the configuration instead, or let the user repair the state.',
);

/** Terraform accepts `--destroy` as well as `-destroy`. */
const addLongForms = (names: string): string => `${names} ${names.replace(/(^|\s)-/g, '$1--')}`;

const autoApprove = addLongForms('-auto-approve');
const destroy = addLongForms('-destroy');

const terraform = defineService('terraform tofu terragrunt tf tflocal', {
  hasWordOptions: true,
  valueFlags:
    addLongForms(`-var -var-file -target -replace -out -state -backend-config -lock-timeout
    -parallelism -working-dir -terragrunt-working-dir -terragrunt-config`),
  inspect(cmd) {
    const verb = cmd.operands.find((word) => !/^run(?:-all)?$|^stack$/.test(word));
    const outputs = cmd.getValues(addLongForms('-out -generate-config-out'));
    // After Terragrunt's `--`, options are parsed as operands.
    const isRequested = (names: string): boolean =>
      cmd.mayBeEnabled(names) || cmd.operands.some((word) => names.split(' ').includes(word));
    if (cmd.hasOption(addLongForms('-chdir')))
      cmd.enterProcess(cmd.getValue(addLongForms('-chdir')));
    cmd.checkAccess('write', outputs);
    if (verb === 'plan') return queries;
    if (verb === 'destroy' || verb === 'destroy-all') return destroysStack;
    if (verb === 'fmt')
      cmd.checkAccess('write', cmd.operands.length > 1 ? cmd.operands.slice(1) : '.');
    if (verb !== 'apply' && verb !== 'apply-all') return;
    if (isRequested(destroy) || cmd.hasOption(addLongForms('-replace'))) return destroysStack;
    const isUnattended =
      cmd.hasOption('--non-interactive --terragrunt-non-interactive') || cmd.stdin !== undefined;
    return isUnattended || isRequested(autoApprove) ? appliesUnreviewed : changesService;
  },
  cases: [
    { words: '** state rm|push|replace-provider', rule: altersState },
    { words: 'force-unlock|taint', rule: altersState },
    { words: 'workspace|env delete', rule: altersState },
    { words: 'state pull', rule: revealsSecret },
    { words: 'init', flags: addLongForms('-force-copy'), rule: altersState },
    { words: 'init', flags: addLongForms('-migrate-state'), rule: changesService },
    { words: 'init|validate|get|providers', rule: builds },
    { words: 'fmt', rule: edits },
    {
      words: 'output',
      flags: addLongForms('-raw -json -show-sensitive'),
      when: ({ operands }) => /secret|password|token|key/i.test(operands[1] ?? ''),
      rule: revealsSecret,
    },
    { words: 'output|graph', rule: queries },
  ],
});

function inspectAnsible(cmd: Invocation): Rule | undefined {
  const module = cmd.getValue('-m --module-name')?.split('.').at(-1) ?? 'command';
  const text = cmd.getValue('-a --args') ?? '';
  if (/^(?:shell|command|raw)$/.test(module)) return inspectRemoteShell(cmd, text);
  if (/\bstate["']?[=:] ?["']?(?:absent|removed|terminated)/.test(text)) return deletesResource;
  return /^(?:ping|setup|gather_facts|stat)$/.test(module) ? queries : changesService;
}

export const infrastructure: Program[] = [
  terraform,
  defineService('pulumi', {
    valueFlags: '-s --stack -C --cwd -m --message -t --target -c --config',
    dryRun: '--preview-only',
    cases: [
      { flags: '--show-secrets', rule: revealsSecret },
      { words: 'destroy|down|dn', rule: destroysStack },
      { words: 'up|update', flags: '-y --yes -f --skip-preview', rule: appliesUnreviewed },
      { words: 'stack rm|import', rule: altersState },
      { words: 'state delete|unprotect', rule: altersState },
      { words: 'cancel', rule: altersState },
      { words: 'preview|about', rule: queries },
      { words: 'stack output', rule: queries },
    ],
  }),
  defineService('cdk cdklocal cdktf sam serverless sls sst', {
    valueFlags: '--profile --region -s --stage -c --context --require-approval --stack-name',
    cases: [
      { words: 'destroy|delete|remove', rule: destroysStack },
      { words: 'deploy|apply', flags: '--auto-approve', rule: appliesUnreviewed },
      {
        words: 'deploy',
        when: (cmd) => cmd.getValue('--require-approval') === 'never',
        rule: appliesUnreviewed,
      },
      { words: 'watch', rule: changesService },
      { words: 'synth|synthesize|build|package', unless: '--s3-bucket', rule: builds },
    ],
  }),
  defineService('ansible', {
    valueFlags:
      '-m --module-name -a --args -i --inventory -u --user -l --limit -e --extra-vars -f --forks',
    dryRun: '--check -C --list-hosts',
    inspect: inspectAnsible,
  }),
  defineService('ansible-playbook', {
    valueFlags:
      '-i --inventory -u --user -l --limit -e --extra-vars -t --tags --skip-tags -f --forks',
    dryRun: '--check -C --syntax-check --list-hosts --list-tasks --list-tags',
    inspect: (cmd) => void cmd.addEffects(describeDeployment(cmd), runsCode),
    cases: [
      { when: (cmd) => cmd.hasValue('-e --extra-vars', /state=absent/), rule: deletesResource },
      { rule: runsCode },
    ],
  }),
  defineService('vagrant', {
    valueFlags: '-c --command',
    inspect: (cmd) => inspectRemoteOption(cmd, '-c --command', cmd.operands[0] === 'ssh'),
    cases: [{ words: 'snapshot restore|pop', rule: destroysStack }],
  }),
  defineService('packer nomad consul', {
    hasWordOptions: true,
    valueFlags: '-address -namespace -region -token -task -var -var-file',
    inspect(cmd) {
      const index = cmd.operands.slice(0, 2).indexOf('exec');
      if (index === -1) return;
      if (cmd.name === 'consul') return inspectRemoteShell(cmd, cmd.args.slice(1).join(' '));
      const targetIndex = cmd.args.indexOf(cmd.operands[index + 1] ?? '');
      inspectRemoteExec(cmd, cmd.args.slice(targetIndex + 1));
      return runsCode;
    },
    cases: [
      { flags: addLongForms('-purge'), rule: destroysStack },
      { words: 'node drain', unless: '-disable', rule: destroysStack },
      { words: 'snapshot restore', rule: destroysStack },
      { words: 'leave|force-leave', rule: destroysStack },
      { words: 'members|plan', rule: queries },
    ],
  }),
  defineService('etcdctl etcdutl', {
    valueFlags: '--endpoints --cacert --cert --key --user -w --write-out',
    cases: [
      { words: 'compact|compaction', rule: deletesResource },
      { words: 'snapshot restore', rule: deletesResource },
      { words: 'endpoint health', rule: queries },
    ],
  }),
  defineService('virsh vboxmanage qm pct govc', { valueFlags: '-c --connect' }, [
    { words: 'undefine|snapshot-revert|unregistervm|rollback|vm.destroy', rule: destroysStack },
    { words: 'dominfo|dumpxml|domstate|showvminfo', rule: queries },
  ]),
];
