// Redis and MongoDB commands.
import { queries, revealsSecret, type Rule } from '../rule.js';
import { splitWords, toWordSet } from '../text.js';
import { inspectCode } from './code.js';
import type { InputClassifier } from './consoles.js';
import {
  accessesHost,
  changesDatabase,
  deletesRows,
  dropsData,
  pickWorseRule,
  updatesAll,
} from './sql.js';

const redisReads =
  toWordSet(`ping echo info dbsize time get mget strlen getrange exists type ttl pttl
  keys scan randomkey hget hmget hgetall hkeys hvals hlen hexists hscan lrange llen lindex smembers
  scard sismember sscan zrange zrevrange zrangebyscore zcard zcount zscore zrank zscan xrange
  xrevrange xlen xinfo xread xpending monitor subscribe psubscribe pubsub select role lastsave
  object command json.get pfcount bitcount quit`);

const redisReadSubcommand =
  /^(?:config get|client list|cluster (?:info|nodes|slots)|memory (?:usage|stats)|slowlog get)\b/;

export function classifyRedisCommand(words: string[]): Rule {
  const command = words.slice(0, 3).join(' ').toLowerCase();
  if (/^(?:flush(?:all|db)|swapdb|(?:cluster|function) (?:reset|flush))\b/.test(command))
    return dropsData;
  if (/^(?:replicaof|slaveof) (?!no one)|^ft\.drop/.test(command)) return dropsData;
  if (/^(?:del|unlink|[hx]del|[lx]trim|zremrangeby\w+|json\.del)\b/.test(command))
    return deletesRows;
  if (/^(?:shutdown|debug|module load|config set (?:dir|dbfilename))\b/.test(command))
    return accessesHost;
  if (/^config get \S*(?:pass|auth)/.test(command)) return revealsSecret;
  if (command.startsWith('eval') && /['"](?:flush(?:all|db)|del|unlink)['"]/i.test(words[1] ?? ''))
    return deletesRows;
  const isRead = redisReads.has(words[0]?.toLowerCase() ?? '') || redisReadSubcommand.test(command);
  return isRead ? queries : changesDatabase;
}

export const classifyRedisInput: InputClassifier = (text) => {
  const commands = text.split('\n').filter((line) => /\S/.test(line));
  return commands.map(splitWords).map(classifyRedisCommand).reduce(pickWorseRule, queries);
};

const mongoReads =
  toWordSet(`find findOne count countDocuments estimatedDocumentCount distinct limit
  skip sort pretty toArray explain stats getIndexes getCollectionNames getCollection getSiblingDB
  getName version serverStatus status print printjson stringify ObjectId ISODate aggregate`);

export const classifyMongo: InputClassifier = (text, cmd) => {
  if (/\b(?:require|runProgram|run)\(/.test(text)) inspectCode(cmd, text, 'javascript');
  const methods = Array.from(text.matchAll(/\b(\w+)\s{0,8}\(/g), ([, name]) => name!);
  if (methods.some((name) => name.startsWith('drop'))) return dropsData;
  if (/\{\W{0,4}drop(?:Database)?\W{0,2}:/.test(text)) return dropsData;
  if (methods.some((name) => /^(?:delete|remove|findOneAndDelete)/.test(name))) return deletesRows;
  if (/\bupdate(?:Many)?\(\s{0,8}\{\s{0,8}\}/.test(text)) return updatesAll;
  if (methods.includes('shutdownServer')) return accessesHost;
  const isRead =
    methods.every((name) => mongoReads.has(name)) && !/\$(?:out|merge)|\]\s{0,8}\(|[`=]/.test(text);
  return isRead ? queries : changesDatabase;
};
