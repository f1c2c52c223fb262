import type { Case, Invocation, Program } from '../program.js';
import {
  define,
  edits,
  queries,
  reads,
  revealsSecret,
  type Rule,
  runsDownload,
  unresolved,
  uploads,
} from '../rule.js';
import { DOWNLOAD, extractCaptures, hasUnknown, SECRET, splitWords } from '../text.js';
import { forcePushes, losesWork } from './git/rules.js';

const changesHosted = define.unknown(
  'forge.change',
  'It changes something that others can see on the forge.',
);
const deletesHosted = define.dangerous(
  'forge.delete',
  'Close or archive it, or let the user delete it.',
);
const exposesRepository = define.dangerous(
  'forge.expose',
  'Let the user change who can see, enter or own the repository.',
);
const bypassesChecks = define.dangerous(
  'forge.override',
  'Wait for the checks and reviews to pass.',
);

const fieldOptions = '-f -F --field --raw-field';

const deleteMutation = /\b(?:delete[A-Z]|\w{1,40}(?:Delete|Destroy)\b)/;

function classifyGraphql(cmd: Invocation): Rule {
  const fields = cmd.getValues(fieldOptions);
  const query = fields.filter((field) => field.startsWith('query=')).join();
  if (/\bmutation\b/.test(query)) return deleteMutation.test(query) ? deletesHosted : changesHosted;
  const isLiteralQuery = /^query=\s*(?:query\b|\{)/.test(query) && !cmd.hasOption('--input');
  return isLiteralQuery && !hasUnknown(query) ? queries : unresolved;
}

function inspectApiRequest(cmd: Invocation): Rule {
  const endpoint = cmd.operands[1] ?? '';
  const fields = cmd.getValues(fieldOptions);
  const files = extractCaptures(cmd.getValues('-F --field'), /^[^=]*=@(.*)/s);
  cmd.checkAccess('read', [...files, ...cmd.getValues('--input')]);
  if (/^\/?graphql$/.test(endpoint)) return classifyGraphql(cmd);
  const hasBody = fields.length > 0 || cmd.hasOption('--input');
  const method = cmd.getValue('-X --method')?.toUpperCase() ?? (hasBody ? 'POST' : 'GET');
  if (method === 'DELETE') return deletesHosted;
  // An operand that starts with an unknown value could be `--method=DELETE`.
  if (cmd.operands.some((operand) => hasUnknown(operand.charAt(0)))) cmd.addFinding(unresolved);
  if (method === 'GET' || method === 'HEAD') return queries;
  if (fields.includes('force=true')) return forcePushes;
  if (/^\/?gists$|uploads\.github\.com/.test(endpoint)) return uploads;
  const makesPublic = fields.includes('private=false') || fields.includes('visibility=public');
  const grantsAccess = /\/(?:transfer$|collaborators\/|keys$)/.test(endpoint);
  return makesPublic || grantsAccess ? exposesRepository : changesHosted;
}

function inspectGh(cmd: Invocation): Rule | void {
  const [noun, verb, , directory] = cmd.operands;
  cmd.stdout = DOWNLOAD;
  if (noun === undefined) return reads;
  if (noun !== 'secret' && cmd.args.some((arg) => arg.includes(SECRET)))
    cmd.addFinding(revealsSecret);
  if (noun === 'api') return inspectApiRequest(cmd);
  if (verb === 'clone') cmd.checkAccess('write', directory);
  if (verb === 'clone' && cmd.trailingOperands)
    cmd.analyzeCommand(['git', 'clone', ...cmd.trailingOperands]);
  if (verb === 'download') cmd.checkAccess('write', cmd.getValues('-D --dir -O --output'));
  if (noun !== 'workflow') cmd.checkAccess('read', cmd.getValues('-F --body-file --notes-file'));
}

// Any other first operand is an alias or an extension, with unknown effects.
const resourceWords =
  splitWords(`pr mr pulls issue issues repo repos release releases run workflow ci pipeline job
  label milestone project gist snippet secret variable cache ruleset org auth config alias extension
  codespace ssh-key gpg-key deploy-key attestation`).join('|');
const readVerbs = 'list|ls|view|show|status|diff|checks|watch|get|check|trace|verify|lint';
const deleteVerbs = 'delete|del|remove|rm|delete-asset|item-delete|field-delete';
const isPublic = (cmd: Invocation): boolean =>
  cmd.hasOption('--public') || cmd.getValue('--visibility') === 'public';

const cases: Case[] = [
  { rule: revealsSecret, words: 'auth token|git-credential' },
  { rule: revealsSecret, words: 'auth status', flags: '-t --show-token' },
  { rule: revealsSecret, words: 'config get token|oauth_token' },
  { rule: queries, words: 'search|status|browse|version|help|completion|whoami' },
  { rule: revealsSecret, words: 'variable get|export', when: ({ name }) => name === 'glab' },
  { rule: queries, words: `${resourceWords} ${readVerbs}` },
  { rule: changesHosted, words: `alias|extension|ext|cache ${deleteVerbs}` },
  { rule: deletesHosted, words: `* ${deleteVerbs}` },
  { rule: deletesHosted, words: `repo deploy-key|autolink ${deleteVerbs}` },
  { rule: uploads, words: 'gist|snippet create|new' },
  { rule: uploads, words: 'gist edit', flags: '-a --add' },
  { rule: uploads, words: 'release upload' },
  { rule: uploads, words: 'release create * *' },
  { rule: exposesRepository, words: 'repo edit|update', when: isPublic },
  { rule: exposesRepository, words: 'repo create', flags: '--push', when: isPublic },
  { rule: exposesRepository, words: 'repo transfer' },
  { rule: exposesRepository, words: 'repo deploy-key add' },
  { rule: exposesRepository, words: 'ssh-key|deploy-key add' },
  { rule: forcePushes, words: 'repo sync', flags: '--force' },
  { rule: bypassesChecks, words: 'pr merge', flags: '--admin' },
  { rule: losesWork, words: 'pr|mr checkout|co', flags: '-f --force' },
  { rule: runsDownload, words: 'extension|extensions|ext install' },
  { rule: edits, words: 'pr|mr|pulls|repo|gist|run|release checkout|clone|download' },
  { rule: changesHosted, words: `${resourceWords} *` },
];

const valueFlags = `-R --repo --hostname -X --method -F --field --raw-field --input -H --header -q --jq
  --json --template -b --body --body-file --title -B --base --head -l --label -L --limit -n --notes
  --notes-file --target --visibility -D --dir -O --output --search --state --cache -f -t`;

export const gitHosting: Program[] = [
  {
    names: 'gh glab tea',
    valueFlags,
    // These are boolean in `pr create`, `auth status` and `repo edit`, respectively.
    optionalValueFlags: '-f -t --template',
    hasHelp: true,
    takesText: true,
    inspect: inspectGh,
    cases,
  },
];
