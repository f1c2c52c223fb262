import type { Case, Invocation } from '../program.js';
import { queries, raisesPrivilege, reads, revealsSecret, type Rule, uploads } from '../rule.js';
import { findMatchingRule } from '../shell/cases.js';
import { extractCaptures } from '../text.js';
import { defineService, inspectRemoteShell, inspectTransfer } from './service.js';
import { changesService, classifyVerb, deletesResource, issuesCredential } from './verbs.js';

const cases: Case[] = [
  {
    words: 'ssm get-parameter|get-parameters|get-parameters-by-path|get-parameter-history',
    flags: '--with-decryption',
    rule: revealsSecret,
  },
  { words: 'configure get', arg: /secret|token/i, rule: revealsSecret },
  { words: 'configure export-credentials', rule: revealsSecret },
  { words: 'kms decrypt|generate-data-key', rule: revealsSecret },
  { words: 'apigateway', flags: '--include-value --include-values', rule: revealsSecret },
  { words: 'secretsmanager get-random-password', rule: queries },
  {
    words: 'sts assume-role|assume-role-with-saml|assume-role-with-web-identity|assume-root',
    rule: issuesCredential,
  },
  { words: 'iam create-login-profile|update-login-profile', rule: issuesCredential },
  { words: 'ec2|lightsail create-key-pair', rule: issuesCredential },
  {
    words: 'iam attach-user-policy|attach-role-policy|attach-group-policy',
    arg: /AdministratorAccess|IAMFullAccess/,
    rule: raisesPrivilege,
  },
  { words: 's3|s3api', arg: /^(?:--acl=)?public-read(?:-write)?$/, rule: uploads },
  { words: 's3api put-object|upload-part', flags: '--body', rule: uploads },
  { words: 'route53 change-resource-record-sets', arg: /\bDELETE\b/, rule: deletesResource },
  {
    words: 'dynamodb batch-write-item|transact-write-items',
    arg: /"Delete(?:Request)?"/,
    rule: deletesResource,
  },
  {
    words: '* close-account|leave-organization|release-address|disable-key|stop-logging',
    rule: deletesResource,
  },
  { words: 'kms cancel-key-deletion', rule: changesService },
  { words: 'dynamodb scan|query', rule: queries },
  { words: 'logs start-query', rule: queries },
  { words: 'iam simulate-principal-policy|simulate-custom-policy', rule: queries },
];

function inspectAws(cmd: Invocation): Rule | undefined {
  const [group, operation = '', ...rest] = cmd.operands;
  if (cmd.args.at(-1) === 'help' && cmd.args.length <= 3) return reads;
  cmd.checkAccess('read', extractCaptures(cmd.args, /^(?:--[\w-]+=)?fileb?:\/\/(.*)/s));
  if (group === 's3' && /^(?:cp|mv|sync)$/.test(operation)) {
    const mode = { removesSource: operation === 'mv', mirrors: cmd.hasOption('--delete') };
    cmd.addFinding(inspectTransfer(cmd, rest, { remote: /^s3:\/\//, ...mode }));
    return findMatchingRule(cases, cmd) ?? queries;
  }
  if (group === 's3api' && operation === 'get-object') cmd.checkAccess('write', rest.at(-1));
  if (group === 'ecs' && operation === 'execute-command') {
    return inspectRemoteShell(cmd, cmd.getValue('--command'));
  }
  if (group === 'ssm' && operation === 'send-command') {
    const commands =
      cmd.getValue('--parameters')?.replace(/^\{?\s*"?commands"?\s*[=:]\s*/, '') ?? '';
    const quoted = [...commands.matchAll(/"[^"]*"|'[^']*'/g)].map(([text]) => text.slice(1, -1));
    const isList = /^["'[]/.test(commands) && quoted.length > 0;
    return inspectRemoteShell(cmd, isList ? quoted.join('\n') : commands.replace(/^\[|\]$/g, ''));
  }
  return findMatchingRule(cases, cmd) ?? classifyVerb(operation);
}

export const aws = defineService('aws aws2 awslocal', {
  valueFlags: `--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout
    --cli-connect-timeout --cli-binary-format --exclude --include --acl --storage-class --sse
    --sse-kms-key-id --content-type --content-encoding --content-disposition --cache-control --expires
    --metadata --metadata-directive --grants --source-region --request-payer --page-size
    --expected-size --checksum-algorithm --bucket --key --body --range --version-id --command
    --parameters --name --description`,
  optionalValueFlags: '--sse --request-payer',
  dryRun: '--dry-run --dryrun --generate-cli-skeleton',
  inputs: '--body',
  inspect: inspectAws,
});
