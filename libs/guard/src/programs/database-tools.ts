// Programs that dump, restore and administer databases and queues.
import { changesDatabase, deletesRows, dropsData } from '../languages/sql.js';
import { defineProgram, type Program } from '../program.js';
import { queries } from '../rule.js';

const addScriptNames = (names: string): string => names.replace(/\S+/g, '$& $&.sh');

const isRabbitDelete = (word: string): boolean =>
  /^(?:delete|purge|(?:force_)?reset|forget)/.test(word);

export const databaseTools: Program[] = [
  {
    names: 'dropdb dropuser pg_dropcluster pg_resetwal pg_resetxlog mysql_drop_db',
    valueFlags: '-h -p -U --host --port --username --maintenance-db',
    hasHelp: true,
    fallback: dropsData,
  },
  { names: 'createdb createuser vacuumdb reindexdb', fallback: changesDatabase },
  { names: 'pg_isready mysqlshow mariadb-show mongostat mongotop', fallback: queries },
  {
    names: 'pg_dump pg_dumpall',
    valueFlags: '-f --file -h -p -U -d -F -t -T -n -N -j -Z',
    outputs: '-f --file',
    fallback: queries,
  },
  {
    names: 'mysqldump mariadb-dump',
    valueFlags: '--result-file',
    outputs: '--result-file',
    cases: [{ flags: '--delete-master-logs --delete-source-logs', rule: dropsData }],
    fallback: queries,
  },
  {
    names: 'mongodump mongoexport',
    valueFlags: '-o --out -d -c -h -u -p -q',
    outputs: '-o --out --archive',
    fallback: queries,
  },
  {
    names: 'pg_restore',
    valueFlags: '-f --file -h -p -U -d -F -t -T -n -N -j -I -L -P -S',
    abbreviates: true,
    outputs: '-f --file',
    cases: [
      { flags: '-c --clean', rule: dropsData },
      { flags: '-l --list', rule: queries },
    ],
    fallback: changesDatabase,
  },
  defineProgram('mongorestore mongoimport', { hasHelp: true, fallback: changesDatabase }, [
    { flags: '--drop', unless: '--dryRun', rule: dropsData },
  ]),
  { names: 'mysqlimport mariadb-import', cases: [{ flags: '--delete -d', rule: deletesRows }] },
  {
    names: addScriptNames('kafka-topics kafka-consumer-groups kafka-acls kafka-configs'),
    cases: [
      { flags: '--delete --delete-offsets --remove', rule: dropsData },
      { flags: '--reset-offsets', when: (cmd) => cmd.hasOption('--execute'), rule: dropsData },
      { flags: '--list --describe', rule: queries },
    ],
  },
  defineProgram(addScriptNames('kafka-delete-records kafka-streams-application-reset'), {}, [
    { unless: '--dry-run', rule: deletesRows },
  ]),
  defineProgram('rabbitmqctl rabbitmqadmin', { valueFlags: '-n --node -p --vhost -H -P -u -V' }, [
    { when: ({ operands }) => operands.slice(0, 2).some(isRabbitDelete), rule: dropsData },
    {
      when: ({ operands }) => /^(?:list|(?:cluster_)?status$)/.test(operands[0] ?? ''),
      rule: queries,
    },
  ]),
  defineProgram('nats rpk pulsar-admin', { hasHelp: true }, [
    { words: '** rm|del|delete|purge|truncate|trim-prefix|clear-backlog', rule: dropsData },
    { words: '* ls|list|info|describe|report', rule: queries },
  ]),
  defineProgram('nodetool', { valueFlags: '-h -p -u' }, [
    { words: 'decommission|removenode|assassinate|clearsnapshot|truncatehints', rule: dropsData },
    { words: 'status|info|ring|version|tablestats', rule: queries },
  ]),
  defineProgram('pgbackrest wal-g barman', {}, [
    { words: '** delete|stanza-delete|expire', unless: '--dry-run', rule: dropsData },
  ]),
];
