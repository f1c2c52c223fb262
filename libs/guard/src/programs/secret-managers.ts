import type { Program } from '../program.js';
import { queries, revealsSecret } from '../rule.js';
import { analyzeWithSecrets, defineService } from './service.js';
import { changesService, deletesResource, issuesCredential } from './verbs.js';

/** In a secret manager, any read reveals a secret. */
export const secretManagers: Program[] = [
  defineService('vault bao', {
    hasWordOptions: true,
    valueFlags: '-address -namespace -format -field -mount',
    dryRun: '-output-curl-string -output-policy',
    cases: [
      { words: 'read|unwrap', rule: revealsSecret },
      { words: 'kv get', rule: revealsSecret },
      { words: 'print token', rule: revealsSecret },
      { words: 'secrets|auth|audit disable', rule: deletesResource },
      { words: 'operator init|rekey|generate-root', rule: issuesCredential },
      { words: 'operator seal', rule: deletesResource },
    ],
  }),
  defineService('op bw bws lpass doppler infisical chamber aws-vault berglas', {
    valueFlags:
      '--vault --account --session --format --env-file --env -p --project -c --config --command',
    inspect(cmd) {
      if (!/^(?:run|exec)$/.test(cmd.operands[0] ?? '')) return;
      cmd.analyzeScriptOptions('--command');
      return analyzeWithSecrets(cmd, cmd.trailingOperands ?? []);
    },
    cases: [
      { words: 'secrets', flags: '--only-names', rule: queries },
      { words: 'secrets', operandCount: 1, rule: revealsSecret },
      { words: 'secrets download|substitute', rule: revealsSecret },
      { words: 'read|inject|get|show|export|env|access|unlock', rule: revealsSecret },
      { words: 'item|document get', rule: revealsSecret },
      { words: 'list items', rule: revealsSecret },
      { words: 'secret list', rule: revealsSecret },
    ],
  }),
  defineService('pass gopass', {}, [
    { words: 'rm|remove|delete', rule: deletesResource },
    { words: 'ls|list|find|search|version', rule: queries },
    { words: 'init|insert|add|edit|generate|mv|cp|git|sync', rule: changesService },
    { words: '*', rule: revealsSecret },
  ]),
  defineService('sops ansible-vault', {}, [
    { flags: '-d --decrypt', rule: revealsSecret },
    { words: 'decrypt|view', rule: revealsSecret },
  ]),
];
