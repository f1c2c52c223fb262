import type { Invocation, Program } from '../program.js';
import { queries, raisesPrivilege, revealsSecret, type Rule, uploads } from '../rule.js';
import { aws } from './aws.js';
import { secretManagers } from './secret-managers.js';
import {
  defineService,
  hostAndPath,
  inspectRemoteOption,
  inspectRemoteShell,
  inspectSql,
  inspectTransfer,
} from './service.js';
import { inspectObjectCopy, storage } from './storage.js';
import { changesService, deletesResource, issuesCredential } from './verbs.js';

function inspectGcloud(cmd: Invocation): Rule | undefined {
  const hasReleaseTrack = /^(?:alpha|beta)$/.test(cmd.operands[0] ?? '');
  const [group, ...rest] = cmd.operands.slice(hasReleaseTrack ? 1 : 0);
  if (group === 'storage') {
    return inspectObjectCopy(cmd, rest, cmd.hasOption('--delete-unmatched-destination-objects'));
  }
  if (rest[0] === 'scp') return inspectTransfer(cmd, rest.slice(1), { remote: hostAndPath });
  if (rest.slice(0, 3).includes('ssh')) {
    const words = cmd.trailingOperands ?? [];
    const firstOperand = words.findIndex((word) => !word.startsWith('-'));
    const remoteWords = words.slice(Math.max(0, firstOperand));
    return inspectRemoteShell(cmd, cmd.getValue('--command') ?? remoteWords.join(' '));
  }
  return inspectSql(cmd, cmd.getValue('--sql --ddl'));
}

const gcloud = defineService('gcloud', {
  valueFlags: `--project --account --configuration --format --filter --zone --region --location --limit
    --verbosity --impersonate-service-account --command --sql --ddl --role --member --exclude -x
    --data-file --out-file`,
  dryRun: '--dry-run',
  inputs: '--data-file',
  outputs: '--out-file',
  inspect: inspectGcloud,
  cases: [
    { words: '** secrets versions access', rule: revealsSecret },
    { words: '** kms decrypt', rule: revealsSecret },
    { words: '** api-keys get-key-string', rule: revealsSecret },
    { words: '** service-accounts keys create', rule: issuesCredential },
    { words: '** reset-windows-password', rule: issuesCredential },
    { words: '** clusters|memberships get-credentials', rule: changesService },
    { words: '** sql backups restore', rule: deletesResource },
    {
      words: '** add-iam-policy-binding',
      when: (cmd) => cmd.hasValue('--role --member', /^roles\/(?:owner|editor)$|^all\w*Users$/),
      rule: raisesPrivilege,
    },
  ],
});

const az = defineService('az', {
  valueFlags: `--subscription -g --resource-group -n --name -o --output --query -l --location -m --method
    --mode --role --scripts --command -f --file`,
  dryRun: '--dryrun --dry-run --what-if',
  inspect(cmd) {
    const { operands } = cmd;
    if (operands.includes('invoke') && cmd.hasOption('--scripts --command')) {
      const lines = operands.slice(operands.indexOf('invoke') + 1);
      return inspectRemoteShell(cmd, [cmd.getValue('--scripts --command'), ...lines].join('\n'));
    }
    cmd.checkAccess(operands.includes('download') ? 'write' : 'read', cmd.getValues('-f --file'));
  },
  cases: [
    {
      words: 'rest',
      when: (cmd) => /^delete$/i.test(cmd.getValue('-m --method') ?? ''),
      rule: deletesResource,
    },
    {
      words: 'deployment * create',
      when: (cmd) => /^complete$/i.test(cmd.getValue('--mode') ?? ''),
      rule: deletesResource,
    },
    { words: 'keyvault secret|key download|backup', rule: revealsSecret },
    {
      words: '** keys|credential|appsettings|connection-string|admin-key list|show',
      rule: revealsSecret,
    },
    { words: '** list-keys|list-connection-strings', rule: revealsSecret },
    { words: '** list-publishing-profiles|list-publishing-credentials', rule: revealsSecret },
    { words: 'ad sp create-for-rbac', rule: issuesCredential },
    { words: '** credential reset', rule: issuesCredential },
    { words: '** keys renew|regenerate', rule: issuesCredential },
    { words: 'aks get-credentials', rule: changesService },
    {
      words: 'role assignment create',
      when: (cmd) => /^(?:owner|contributor)$/i.test(cmd.getValue('--role') ?? ''),
      rule: raisesPrivilege,
    },
    { words: 'storage ** upload|upload-batch|sync', rule: uploads },
    { words: 'deployment * what-if', rule: queries },
  ],
});

const bq = defineService('bq', {
  valueFlags:
    '--project_id --dataset_id --location --format --destination_table --parameter --max_rows',
  dryRun: '--dry_run',
  dryRunOverrides: '--nodry_run',
  inspect(cmd) {
    const [verb, ...rest] = cmd.operands;
    if (cmd.mayBeEnabled('--replace') || (verb === 'cp' && cmd.hasOption('-f --force')))
      return deletesResource;
    if (verb !== 'query') return;
    if (cmd.hasOption('--destination_table')) cmd.addFinding(changesService);
    return inspectSql(cmd, rest.join(' ') || cmd.stdin);
  },
});

export const clouds: Program[] = [
  aws,
  az,
  bq,
  gcloud,
  ...storage,
  ...secretManagers,
  defineService(
    `doctl oci hcloud linode-cli linode ibmcloud aliyun scw openstack nova cinder vultr-cli civo
      exo yc tccli upctl ovhcloud databricks confluent b2 ossutil`,
    {
      valueFlags: '--profile --region --context --format --output -o --os-cloud --ssh-command',
      inspect: (cmd) => inspectRemoteOption(cmd, '--ssh-command', cmd.hasOption('--ssh-command')),
      cases: [
        { words: '** rebuild', rule: deletesResource },
        { words: 'auth token', rule: revealsSecret },
        { words: 'token issue', rule: issuesCredential },
        { words: '** kubeconfig show|get', rule: revealsSecret },
        { words: 'os object put|bulk-upload', rule: uploads },
      ],
    },
  ),
  defineService('aws-nuke cloud-nuke', { dryRun: '--dry-run' }, [
    { flags: '--no-dry-run', rule: deletesResource },
    { words: 'aws|gcp', rule: deletesResource },
  ]),
];
