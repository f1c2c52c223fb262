import type { Case, Program } from '../program.js';
import { builds, define, queries, revealsSecret, runsCode, uploads } from '../rule.js';
import {
  analyzeWithSecrets,
  defineService,
  inspectRemoteOption,
  inspectRemoteShell,
  inspectSql,
} from './service.js';
import { changesService, deletesResource, issuesCredential } from './verbs.js';

const deploysToProduction = define.dangerous(
  'hosting.production',
  'Deploy a preview, and let the user put it into production.',
);

const localCases: Case[] = [
  { words: 'build|types', rule: builds },
  { words: 'dev|serve', rule: runsCode },
];

const heroku = defineService('heroku dokku', {
  valueFlags: '-a --app -r --remote -c --command --confirm -s --size -e --env',
  inspect(cmd) {
    const [verb = '', ...rest] = cmd.operands;
    if (/^(?:pg:)?psql$/.test(verb))
      return inspectSql(cmd, cmd.getValue('-c --command') ?? cmd.stdin);
    if (!/^(?:run(?::detached|:inside)?|ps:exec)$/.test(verb)) return;
    if (cmd.trailingOperands) return inspectRemoteShell(cmd, rest.join(' '));
    // The remote command's options are mixed with Heroku's, so only `-a` and `--app` are removed.
    const args = cmd.args.slice(cmd.args.indexOf(verb) + 1);
    const words = args.slice(Math.max(0, args.indexOf(rest[0] ?? '')));
    const isAppOption = (word: string, index: number): boolean =>
      /^(?:-a|--app)(?:=|$)/.test(word) || /^(?:-a|--app)$/.test(words[index - 1] ?? '');
    return inspectRemoteShell(
      cmd,
      words.filter((word, index) => !isAppOption(word, index)).join(' '),
    );
  },
  cases: [
    {
      words: 'config|config:get|config:show|auth:token|pg:credentials:url|redis:credentials',
      rule: revealsSecret,
    },
    { words: 'authorizations:create', rule: issuesCredential },
    { words: 'config:unset|pg:backups:restore|pg:copy|pg:push|pg:killall', rule: deletesResource },
    {
      words: 'apps|addons|releases|domains|pg|pg:backups|pipelines|buildpacks',
      operandCount: 1,
      rule: queries,
    },
  ],
});

export const hosting: Program[] = [
  heroku,
  defineService('vercel vc', { valueFlags: '-t --token -S --scope --cwd --target -e --env' }, [
    { words: 'env pull', rule: revealsSecret },
    ...localCases,
    { words: 'ls|list|logs|inspect', rule: queries },
    { flags: '--prod', rule: deploysToProduction },
    { when: (cmd) => cmd.getValue('--target') === 'production', rule: deploysToProduction },
  ]),
  defineService('netlify ntl', { valueFlags: '-s --site -d --dir --auth --context -m --message' }, [
    { words: 'env:get', rule: revealsSecret },
    { words: 'env:list', flags: '--plain --json', rule: revealsSecret },
    { words: 'env:unset', rule: deletesResource },
    { words: 'env:import', flags: '-r --replace-existing', rule: deletesResource },
    { words: 'deploy', flags: '--prod -p', rule: deploysToProduction },
    ...localCases,
  ]),
  defineService('fly flyctl', {
    valueFlags: '-a --app -c --config -r --region -o --org -C --command',
    inspect(cmd) {
      const isShell = /^(?:ssh|console)$/.test(cmd.operands[0] ?? '');
      return inspectRemoteOption(cmd, '-C --command', isShell && cmd.hasOption('-C --command'));
    },
    cases: [
      { words: 'auth token', rule: revealsSecret },
      { words: 'secrets unset', rule: deletesResource },
      { words: 'releases|doctor', operandCount: 1, rule: queries },
    ],
  }),
  defineService('railway', {
    valueFlags: '-s --service -e --environment -p --project',
    stopsAtOperand: true,
    inspect(cmd) {
      const [verb, ...rest] = cmd.operands;
      let index = 0;
      while (rest[index]?.startsWith('-'))
        index += /^(?:-[sep]|--(?:service|environment|project))$/.test(rest[index]!) ? 2 : 1;
      if (verb === 'run') return analyzeWithSecrets(cmd, rest.slice(index));
      if (verb === 'ssh') return inspectRemoteShell(cmd, rest.slice(index).join(' '));
    },
    cases: [
      { words: 'down', rule: deletesResource },
      {
        words: 'variables|variable|vars',
        when: ({ args }) => !args.some((arg) => /^(?:--set|set$|delete$|--help$)/.test(arg)),
        rule: revealsSecret,
      },
    ],
  }),
  defineService('firebase', {
    valueFlags: '-P --project --only --except --token',
    dryRun: '--dry-run',
    inspect(cmd) {
      if (cmd.operands[0] !== 'emulators:exec') return;
      cmd.analyzeScript(cmd.operands[1] ?? '');
      return runsCode;
    },
    cases: [
      { words: 'functions:secrets:access|functions:config:get|auth:export', rule: revealsSecret },
      { words: 'login:ci', rule: issuesCredential },
      { words: 'hosting:disable|database:set', rule: deletesResource },
    ],
  }),
  defineService('supabase', {
    valueFlags: '--project-ref --db-url --workdir --schema -s -o --output',
    dryRun: '--dry-run',
    inspect: (cmd) =>
      cmd.operands[0] === 'db' && cmd.operands[1] === 'query'
        ? inspectSql(cmd, cmd.operands[2] ?? cmd.stdin)
        : undefined,
    cases: [
      { words: 'stop', flags: '--no-backup', rule: deletesResource },
      { words: 'migration down', rule: deletesResource },
      { words: 'secrets unset', rule: deletesResource },
      { words: 'projects api-keys', rule: revealsSecret },
      { words: 'gen types', rule: queries },
      { words: 'db lint', rule: queries },
    ],
  }),
  defineService('wrangler', {
    valueFlags: '-e --env -c --config --name --command --file --path --binding --namespace-id',
    dryRun: '--dry-run',
    inputs: '--path',
    inspect(cmd) {
      cmd.checkAccess(cmd.operands[2] === 'get' ? 'write' : 'read', cmd.getValues('--file'));
      return cmd.operands[0] === 'd1' ? inspectSql(cmd, cmd.getValue('--command')) : undefined;
    },
    cases: [
      { words: 'r2 object put', unless: '--local', rule: uploads },
      { words: 'd1 time-travel restore', rule: deletesResource },
      { words: 'auth token', rule: revealsSecret },
      ...localCases,
    ],
  }),
  defineService('turso', {
    inspect: (cmd) =>
      cmd.operands[1] === 'shell' ? inspectSql(cmd, cmd.operands[3] ?? cmd.stdin) : undefined,
    cases: [{ words: 'auth token', rule: revealsSecret }],
  }),
  defineService('stripe', {}, [
    { words: 'config', flags: '--list', rule: revealsSecret },
    { words: 'subscriptions cancel', rule: deletesResource },
    { words: 'listen|trigger', rule: changesService },
  ]),
  defineService(
    `render auth0 neonctl neon pscale eb amplify ampx azd cf koyeb scalingo clever upsun fastly
      twilio atlas upstash convex sanity contentful shopify eas sentry-cli kamal`,
    {
      valueFlags: '--profile --project-id --org --tenant -o --output -c --command',
      inspect: (cmd) => inspectRemoteOption(cmd, '-c --command', cmd.operands[0] === 'ssh'),
      cases: [
        { words: 'connection-string|cs|printenv', rule: revealsSecret },
        { words: 'env get-values|get-value', rule: revealsSecret },
        { flags: '--reveal-secrets', rule: revealsSecret },
        { words: 'schema|migrate clean|down', rule: deletesResource },
        { words: 'down', rule: deletesResource },
        { words: 'branches|branch restore', rule: deletesResource },
        { words: 'import', flags: '--replace --replace-all', rule: deletesResource },
      ],
    },
  ),
];
