import { posix } from 'node:path';
import { loopbackHost } from '../../compiled-settings.js';
import { describeConnection } from '../../effects/hosts.js';
import {
  disablesStanding,
  define,
  queries,
  revealsSecret,
  type Rule,
  unresolved,
  uploads,
} from '../../rule.js';
import type { Invocation } from '../../shell/invocation.js';
import { decodePercents, DOWNLOAD, hasUnknown, SECRET, UNKNOWN } from '../../text.js';
import { classifyStandingRequest, isStandingPort } from '../standing.js';

export const sendsRequest = define.unknown(
  'network.send',
  'It sends a request that may change a service.',
);
export const sendsSecret = define.dangerous(
  'network.secret',
  'Keep secrets out of what is sent to another host.',
);
export const deletesRemote = define.dangerous(
  'network.delete',
  'Let the user delete what is on another host.',
);

export interface HttpRequest {
  urls: string[];
  method?: string | undefined;
  bodies: string[];
  /** Local files to upload; `-` is stdin. */
  files: string[];
  /** Headers and credentials, in which a secret is expected. */
  headers: string[];
  outputPaths: string[];
}

interface Address {
  url: string;
  scheme: string;
  host: string;
  port: number;
  path: string;
}

const metadataHost =
  /^(?:169\.254\.(?:169\.254|170\.2|170\.23)|metadata(?:\.google\.internal)?|100\.100\.100\.200|\[fd00:ec2::254\])$/;

function parseAddress(url: string): Address {
  const [, scheme = 'http', authority = '', path = ''] =
    /^(?:([a-z]{1,10}):(?:\/\/|(?=\/)))?([^/?#]*)([^?#]*)/i.exec(url)!;
  const hostAndPort = authority.slice(authority.lastIndexOf('@') + 1);
  const colon = hostAndPort.endsWith(']') ? -1 : hostAndPort.lastIndexOf(':');
  const name = `http://${colon === -1 ? hostAndPort : hostAndPort.slice(0, colon)}`;
  // The URL parser normalizes forms such as `127.1` and `0x7f000001`.
  const host = (name.length < 300 && !hasUnknown(name) && URL.parse(name)?.hostname) || UNKNOWN;
  const port = colon === -1 ? 0 : Number(hostAndPort.slice(colon + 1));
  return {
    url,
    scheme: scheme.toLowerCase(),
    host,
    port,
    path: posix.normalize(decodePercents(path)),
  };
}

/** Whether `stdin` starts with an unknown value, and so may be the content of a file. */
export const isPipedContent = (stdin: string | undefined): boolean =>
  stdin !== undefined && hasUnknown(stdin.trimStart()[0] ?? '');

const isWriteRequest = ({ method = 'GET', bodies, files }: HttpRequest): boolean =>
  bodies.length + files.length > 0 || !/^(?:GET|HEAD|OPTIONS)$/i.test(method);

function classifyRequest(cmd: Invocation, address: Address, request: HttpRequest): Rule {
  const { url, scheme, host, port, path } = address;
  const { bodies, files, headers } = request;
  const method = request.method?.toUpperCase() ?? 'GET';
  const isWrite = isWriteRequest(request);
  if (scheme === 'file') {
    cmd.checkAccess(files.length > 0 ? 'write' : 'read', path);
    return queries;
  }
  const isLocal = loopbackHost.test(host);
  if (host === 'standing' || (isLocal && isStandingPort(cmd, port))) {
    const rule = classifyStandingRequest(path.toLowerCase(), isWrite);
    if (rule) return rule;
  }
  if (metadataHost.test(host))
    return /credentials|token|identity|user-?data/i.test(path) ? revealsSecret : sendsRequest;
  const containsSecret = (text: string | undefined): boolean => Boolean(text?.includes(SECRET));
  if (!isLocal && !cmd.analysis.settings.isTrustedHost(host)) {
    if (files.some((file) => file !== '-' || isPipedContent(cmd.stdin))) return uploads;
    if (containsSecret(url) || bodies.some(containsSecret)) return sendsSecret;
    if (files.length > 0 && containsSecret(cmd.stdin)) return sendsSecret;
  }
  if (!isLocal && (method === 'DELETE' || (isWrite && destructivePath.test(path))))
    return deletesRemote;
  if (isWrite || !/^(?:https?|ftps?)$/.test(scheme)) return sendsRequest;
  return hasUnknown(url) || headers.some(hasUnknown) ? unresolved : queries;
}

const destructivePath = /\/_?(?:delete|delete_by_query|destroy|purge|drop|truncate|flushall)\/?$/i;

/** Inspects an HTTP request independently of the client program. */
export function inspectRequest(cmd: Invocation, request: HttpRequest): Rule {
  cmd.checkAccess('read', request.files);
  let response = UNKNOWN;
  const { length } = [request.bodies, request.files, request.headers, cmd.stdin].join();
  for (const url of request.urls) {
    cmd.analysis.consumeBudget(length);
    const address = parseAddress(url);
    const rule = classifyRequest(cmd, address, request);
    const action = isWriteRequest(request) || rule === sendsSecret ? 'send' : 'fetch';
    if (address.scheme !== 'file')
      cmd.addEffects(describeConnection(action, address.host, address.path), rule);
    cmd.addFinding(rule);
    if (address.scheme !== 'file' && !loopbackHost.test(address.host)) response = DOWNLOAD;
  }
  cmd.checkAccess('write', request.outputPaths, { added: response, isWhole: true });
  cmd.stdout = response;
  return request.urls.length > 0 ? queries : unresolved;
}

/** The hook route on Standing's socket takes no key, so an agent could send it a user's prompt. */
export function checkSocketPaths(cmd: Invocation, paths: string[]): void {
  if (paths.some((path) => cmd.classifyPath(path).zone === 'standing'))
    cmd.addFinding(disablesStanding);
}
