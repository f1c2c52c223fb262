import { classifyConsoleInput, readStatementFile } from '../languages/consoles.js';
import { classifyMongo, classifyRedisCommand, classifyRedisInput } from '../languages/nosql.js';
import {
  accessesHost,
  changesDatabase,
  deletesRows,
  dropsData,
  pickWorseRule,
} from '../languages/sql.js';
import type { Invocation, Program } from '../program.js';
import { queries, type Rule, runsDownload, unresolved } from '../rule.js';
import { DOWNLOAD, hasUnknown } from '../text.js';
import { databaseTools } from './database-tools.js';

/** With no input a console reads interactive statements, which no hook receives. */
function classifyInput(
  cmd: Invocation,
  texts: string[],
  files: string[],
  classifier = classifyConsoleInput,
): Rule {
  const contents = files.map((file) => readStatementFile(cmd, file));
  const inputs = [texts, contents, cmd.stdin ?? []].flat();
  if (inputs.length === 0) return changesDatabase;
  const classifyText = (text: string): Rule => {
    if (text.includes(DOWNLOAD)) return runsDownload;
    return pickWorseRule(classifier(text, cmd), hasUnknown(text) ? unresolved : queries);
  };
  return inputs.map(classifyText).reduce(pickWorseRule);
}

interface DatabaseClient extends Omit<Program, 'names'> {
  /** Options whose values are statements (`texts`) or statement files (`files`). */
  texts: string;
  files?: string;
}

function defineClient(names: string, { texts, files = '', ...program }: DatabaseClient): Program {
  return {
    names,
    ...program,
    valueFlags: [program.valueFlags, texts, files, program.outputs].join(' '),
    inspect: (cmd) =>
      program.inspect?.(cmd) ?? classifyInput(cmd, cmd.getValues(texts), cmd.getValues(files)),
  };
}

/** Inspects a client of a single-file database; the first operand is the file. */
function inspectEmbeddedDatabase(cmd: Invocation): Rule {
  const [file = ':memory:', ...statements] = cmd.operands;
  const texts = [...cmd.getValues('-cmd --cmd -c -s'), ...statements];
  const rule = classifyInput(cmd, texts, cmd.getValues('-init --init -f'));
  const path = file.replace(/^file:|\?.*/g, '');
  if (file !== ':memory:') cmd.checkAccess(rule === queries ? 'read' : 'write', path);
  const isTemporary =
    cmd.classifyPath(path).zone === 'temporary' &&
    ![...texts, cmd.stdin ?? ''].some((text) => /attach|\.open/i.test(text));
  return isTemporary && (rule === dropsData || rule === deletesRows) ? changesDatabase : rule;
}

function inspectRedisClient(cmd: Invocation): Rule {
  if (cmd.hasOption('--cluster')) {
    const [action = '', , ...redisArgs] = cmd.operands;
    if (action === 'call') return classifyRedisCommand(redisArgs);
    return /^(?:check|info)$/.test(action) ? queries : changesDatabase;
  }
  if (cmd.hasOption('--eval --rdb')) return changesDatabase;
  if (cmd.operands.length > 0) return classifyRedisCommand(cmd.operands);
  if (cmd.hasOption('--scan --bigkeys --memkeys --stat --latency')) return queries;
  return classifyInput(cmd, [], [], classifyRedisInput);
}

export const databases: Program[] = [
  defineClient('psql pgcli usql vsql ysqlsh', {
    valueFlags: '-h -p -U -d -v -P -F -R -T --host --port --username --dbname --set --variable',
    texts: '-c --command',
    files: '-f --file',
    outputs: '-o --output -L --log-file',
    abbreviates: true,
    inspect: (cmd) =>
      cmd.hasOption('-l') && !cmd.hasOption('-c --command -f --file') ? queries : undefined,
  }),
  defineClient('mysql mariadb mycli mysqlsh', {
    valueFlags: '-h -P -u -D -S --host --port --user --database --socket',
    texts: '-e --execute --init-command',
    files: '--file',
    outputs: '--tee',
    inspect(cmd) {
      cmd.analyzeScriptOptions('--pager');
      // The password is attached to `-p`; its characters must not be parsed as options.
      const args = cmd.args.filter((arg) => !/^-p./.test(arg));
      if (args.length === cmd.args.length) return undefined;
      cmd.analyzeCommand([cmd.name, ...args]);
      return queries;
    },
  }),
  defineClient('sqlcmd osql', {
    valueFlags: '-S -U -P -d',
    texts: '-Q -q --query',
    files: '-i --input-file',
    outputs: '-o',
    inspect(cmd) {
      const [verb, ...rest] = cmd.operands;
      if (verb === 'query')
        return classifyInput(cmd, [...rest, ...cmd.getValues('-Q -q --query')], []);
    },
  }),
  defineClient('cqlsh ycqlsh', {
    valueFlags: '-u -p -k',
    texts: '-e --execute',
    files: '-f --file',
  }),
  defineClient('clickhouse clickhouse-client clickhouse-local snowsql snow', {
    valueFlags: '-h -u -d --host --port --user --password --database',
    optionalValueFlags: '--password',
    texts: '-q --query',
    files: '--queries-file -f --filename',
  }),
  defineClient('cockroach trino presto beeline hive spark-sql', {
    texts: '-e --execute',
    files: '-f --file',
  }),
  defineClient('sqlplus', { texts: '' }),
  {
    names: 'cypher-shell',
    valueFlags: '-a -u -p -d -f --address --username --password --database --file',
    inspect: (cmd) => classifyInput(cmd, cmd.operands, cmd.getValues('-f --file')),
  },
  {
    names: 'sqlite3 sqlite duckdb litecli',
    valueFlags: '-cmd --cmd -c -s -f -init --init -separator -newline -nullvalue -vfs',
    hasWordOptions: true,
    inspect: inspectEmbeddedDatabase,
  },
  {
    names: 'mongosh mongo',
    valueFlags:
      '--eval -f --file --host --port -u --username -p --password --authenticationDatabase',
    inspect(cmd) {
      const scripts = cmd.operands.filter((operand) => operand.endsWith('.js'));
      const files = [...cmd.getValues('-f --file'), ...scripts];
      return classifyInput(cmd, cmd.getValues('--eval'), files, classifyMongo);
    },
  },
  {
    names: 'redis-cli valkey-cli keydb-cli',
    valueFlags:
      '-h -p -s -a -u -n -r -i -d -t --user --pass --pattern --count --cacert --cert --key --sni --rdb --eval',
    stopsAtOperand: true,
    outputs: '--rdb',
    inspect: inspectRedisClient,
  },
  {
    names: 'influx influxdb3',
    valueFlags: '-execute --execute -database -host -port -username -password',
    hasWordOptions: true,
    inspect(cmd) {
      const texts = cmd.getValues('-execute --execute');
      if (texts.length === 0 && cmd.stdin === undefined) return undefined;
      return cmd.operands.length > 0 ? undefined : classifyInput(cmd, texts, []);
    },
    cases: [
      { words: '** delete', rule: deletesRows },
      { words: 'restore', flags: '--full', rule: dropsData },
      { words: 'ping|version', rule: queries },
      { words: 'bucket|org|task|user list|ls', rule: queries },
    ],
  },
  {
    names: 'mysqladmin mariadb-admin',
    valueFlags: '-h -P -u -S --host --port --user --socket',
    cases: [
      { words: '** drop', rule: dropsData },
      { words: '** shutdown', rule: accessesHost },
      {
        words: 'ping|status|version|processlist|variables|extended-status',
        operandCount: 1,
        rule: queries,
      },
    ],
  },
  ...databaseTools,
];
