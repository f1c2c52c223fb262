import { inspectCode } from '../languages/code.js';
import { classifyConsoleInput, readStatementFile } from '../languages/consoles.js';
import { classifySql, pickWorseRule } from '../languages/sql.js';
import type { Case, Invocation, Program } from '../program.js';
import { builds, define, queries, revealsSecret, type Rule } from '../rule.js';
import { UNKNOWN } from '../text.js';

const resetsDatabase = define.dangerous(
  'migration.reset',
  'Write a forward migration that keeps the data, or let the user reset the database.',
);
const rollsBack = define.dangerous(
  'migration.roll-back',
  'Write a new forward migration, or let the user roll back after a backup.',
);
const migrates = define.unknown('migration.apply', "It changes a database's schema or data.");

/** A migration tool, with its subcommands by effect. Each entry is a `Case.words` pattern. */
interface Migrator extends Omit<Program, 'names'> {
  reset?: string[];
  rollback?: string[];
  apply?: string[];
  show?: string[];
  build?: string[];
  /** Options that print the plan without applying it. */
  dryRun?: string;
}

function defineMigrator(names: string, migrator: Migrator): Program {
  const { reset, rollback, apply, show, build, dryRun, cases = [], ...overrides } = migrator;
  const toLossCases = (patterns: string[] = [], rule: Rule): Case[] =>
    patterns.map((words) => ({ words: `** ${words}`, unless: dryRun, rule }));
  const buildCases = (patterns: string[] = [], rule: Rule): Case[] =>
    patterns.map((words) => ({ words, rule }));
  return {
    names,
    hasHelp: true,
    ...overrides,
    cases: [
      ...cases,
      ...buildCases(build, builds),
      ...toLossCases(reset, resetsDatabase),
      ...toLossCases(rollback, rollsBack),
      ...buildCases(apply, migrates),
      ...buildCases(show, queries),
    ],
  };
}

/** Rails and Rake accept several tasks, each with an optional database: `db:drop:primary`. */
function classifyRailsTasks({ operands }: Invocation): Rule | undefined {
  const hasTask = (pattern: RegExp): boolean => operands.some((task) => pattern.test(task));
  if (hasTask(/^db:(?:drop|reset|purge|truncate_all|migrate:reset|seed:replant)\b/))
    return resetsDatabase;
  if (hasTask(/^db:(?:setup|(?:schema|structure|fixtures):load)\b/)) return resetsDatabase;
  if (hasTask(/^db:(?:rollback|migrate:(?:down|redo))\b|^VERSION=0$/)) return rollsBack;
  return hasTask(/^db:(?!version|migrate:status)/) ? migrates : undefined;
}

function inspectRails(cmd: Invocation): Rule | undefined {
  const [word = '', code] = cmd.operands;
  if (/^(?:runner|r|console|c)$/.test(word)) {
    const text = code === undefined ? cmd.stdin : (cmd.findContent(code) ?? code);
    inspectCode(cmd, text ?? UNKNOWN, 'ruby');
  }
  if (/^db(?:console)?$/.test(word)) return classifyConsoleInput(cmd.stdin ?? UNKNOWN, cmd);
  return classifyRailsTasks(cmd);
}

function inspectDjango(cmd: Invocation): Rule | undefined {
  const [word = ''] = cmd.operands;
  const text = cmd.getValue('-c --command') ?? cmd.stdin ?? UNKNOWN;
  if (word.startsWith('shell')) inspectCode(cmd, text, 'python');
  if (word !== 'dbshell') return undefined;
  return [text, ...cmd.operands.slice(1)].map(classifySql).reduce(pickWorseRule);
}

function inspectPrisma(cmd: Invocation): Rule | undefined {
  if (cmd.operands[0] !== 'db' || cmd.operands[1] !== 'execute') return undefined;
  const sql = readStatementFile(cmd, cmd.getValue('--file') ?? '-');
  return pickWorseRule(migrates, classifySql(sql));
}

/** Inspects subcommands that match `words` and take SQL as the next operand. */
const createSqlInspector =
  (words: RegExp) =>
  ({ operands: [word = '', sql = UNKNOWN] }: Invocation): Rule | undefined =>
    words.test(word) ? classifySql(sql) : undefined;

export const migrations: Program[] = [
  defineMigrator('prisma', {
    reset: ['migrate reset'],
    apply: ['migrate dev|deploy|resolve', 'db push|seed'],
    show: ['migrate status|diff', 'version'],
    build: ['generate|format|validate'],
    valueFlags: '--schema --file --url --name',
    inspect: inspectPrisma,
    cases: [
      { flags: '--force-reset --accept-data-loss', rule: resetsDatabase },
      // `migrate diff` resets the database at this URL, which may or may not be disposable.
      { words: 'migrate diff', flags: '--shadow-database-url', rule: migrates },
    ],
  }),
  defineMigrator('drizzle-kit', {
    reset: ['drop'],
    apply: ['push|migrate'],
    build: ['generate|check'],
    cases: [
      { words: '** push|push:pg|push:mysql|push:sqlite', flags: '--force', rule: resetsDatabase },
    ],
  }),
  defineMigrator('rails', {
    show: ['routes|about|stats|db:version|db:migrate:status'],
    build: ['test|t|test:system|test:all|generate|g|assets:precompile|zeitwerk:check'],
    valueFlags: '-e --environment',
    inspect: inspectRails,
    cases: [{ words: 'credentials:show|secrets:show', rule: revealsSecret }],
  }),
  defineMigrator('django-admin django-admin.py manage.py', {
    reset: ['flush|reset_db|reset_schema|drop_test_database'],
    rollback: ['migrate * zero'],
    apply: ['migrate|loaddata'],
    show: ['showmigrations|sqlmigrate|sqlflush|inspectdb'],
    build: ['test|check|makemigrations|makemessages|compilemessages|startapp'],
    dryRun: '--plan',
    valueFlags: '-c --command --settings --database',
    inspect: inspectDjango,
  }),
  defineMigrator('artisan', {
    reset: ['migrate:fresh|migrate:refresh|migrate:reset|db:wipe|queue:clear|queue:flush'],
    rollback: ['migrate:rollback'],
    apply: ['migrate|db:seed'],
    show: ['migrate:status|route:list|about|list'],
    build: ['test|make:migration|make:model|make:controller|make:test|config:clear|view:clear'],
    dryRun: '--pretend',
    valueFlags: '--execute --env --database',
    inspect(cmd) {
      if (cmd.operands[0] === 'tinker')
        inspectCode(cmd, cmd.getValue('--execute') ?? cmd.stdin ?? UNKNOWN, 'php');
    },
  }),
  defineMigrator('doctrine', {
    reset: ['doctrine:database:drop|doctrine:schema:drop|orm:schema-tool:drop|d:d:d'],
    rollback: ['doctrine:migrations:migrate prev|first|0'],
    dryRun: '--dry-run --dump-sql',
    inspect: createSqlInspector(/^(?:dbal:run-sql|doctrine:query:sql)$/),
    cases: [{ words: 'doctrine:fixtures:load', unless: '--append', rule: resetsDatabase }],
  }),
  defineMigrator('alembic aerich', {
    rollback: ['downgrade'],
    apply: ['upgrade|stamp'],
    show: ['current|history|heads|branches|show|check'],
    build: ['revision'],
    dryRun: '--sql',
    valueFlags: '-c --config -n --name -x -m',
  }),
  defineMigrator('flyway', {
    reset: ['clean'],
    rollback: ['undo'],
    apply: ['** migrate|repair'],
    show: ['info|validate'],
    hasWordOptions: true,
  }),
  defineMigrator('flask', {
    rollback: ['db downgrade'],
    apply: ['db upgrade|stamp'],
    show: ['routes', 'db current|history|heads'],
    build: ['db migrate|revision'],
    dryRun: '--sql',
    valueFlags: '-A --app -m',
  }),
  defineMigrator('liquibase', {
    reset: ['dropAll|drop-all|dropall'],
    rollback: ['rollback|rollbackCount|rollback-count|rollbackToDate|rollback-to-date'],
    apply: ['update'],
    show: ['status|history|validate|diff|updateSQL|update-sql'],
  }),
  defineMigrator('knex', {
    rollback: ['migrate:rollback|migrate:down'],
    apply: ['migrate:latest|migrate:up|seed:run'],
    show: ['migrate:status|migrate:list|migrate:currentVersion'],
    build: ['migrate:make|seed:make'],
  }),
  defineMigrator('sequelize sequelize-cli', {
    reset: ['db:drop'],
    rollback: ['db:migrate:undo|db:migrate:undo:all|db:seed:undo|db:seed:undo:all'],
    apply: ['db:migrate|db:create|db:seed:all'],
    show: ['db:migrate:status'],
    build: ['migration:generate|model:generate'],
  }),
  defineMigrator('typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm', {
    reset: ['schema:drop|schema:fresh|migration:fresh'],
    rollback: ['migration:revert|migration:down'],
    apply: ['migration:run|migration:up|schema:sync'],
    show: ['migration:show|migration:list|schema:log'],
    build: ['migration:generate|migration:create'],
    valueFlags: '-d --dataSource',
    inspect: createSqlInspector(/^query$/),
  }),
  defineMigrator('diesel sqlx sea-orm-cli', {
    reset: ['database|db reset|drop', 'migrate fresh|refresh|reset'],
    rollback: ['migration|migrate revert|redo|down'],
    apply: ['migration|migrate run|up'],
    show: ['migration|migrate list|info|pending|status', 'print-schema'],
    build: ['migration|migrate generate|add', 'prepare'],
    dryRun: '--dry-run',
  }),
  defineMigrator(
    'goose migrate dbmate sql-migrate db-migrate node-pg-migrate migrate-mongo sqitch phinx yoyo',
    {
      reset: ['reset|drop|db:drop'],
      rollback: ['down|down-to|redo|rollback|revert'],
      apply: ['** up|up-to|migrate|deploy'],
      show: ['status|version'],
      build: ['create|new'],
      valueFlags: '-path -database -source -dir --url -u -d -e',
      hasWordOptions: true,
    },
  ),
];
