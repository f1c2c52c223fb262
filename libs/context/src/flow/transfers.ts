// Splits a call into the parts that reach another machine.
import { type Effect, type EffectAction, type GuardResult, hasUnknown } from '#guard';
import type { TracedCommand } from '#guard';
import { listUrls, parseAddress } from './addresses.js';
import { flattenJson } from './json-text.js';

export interface ToolUse {
  /** Whether redaction found a secret in `input`. */
  isRedacted: boolean;
  tool: string;
  input: Record<string, unknown>;
}

export interface Transfer {
  /** `request` goes to `hosts`. `opaque` is code or a tool that may or may not send its input. */
  type: 'request' | 'message' | 'opaque';
  hosts: string[];
  effects: Effect[];
  /** Its arguments and input, without `credentials`. */
  data: string;
  /** The arguments in which a secret is expected, such as a header. */
  credentials: string;
  /** Undefined for a tool's own transfer. */
  command?: TracedCommand;
}

const messageActions: EffectAction[] = ['message', 'commit'];
const remoteActions: EffectAction[] = ['fetch', 'send', 'push', 'install'];
const dnsClient = /^(?:ping6?|dig|nslookup|host|whois|traceroute|tracepath|mtr)$/;
export const interpreter = /^(?:python[\d.]*|node|deno|bun|tsx|ruby|perl|php|pwsh|powershell)$/;
const encoder = /^(?:base(?:32|64|nc)|xxd|od|hexdump|openssl|rev|tr|jq|gzip)$/;
export const forgeClient = /^(?:gh|glab)$/;
export const mailClient = /^(?:mailx?|sendmail|mutt|msmtp|swaks)$/;
const forgeText = /^(?:issue|pr|mr|gist|snippet|release|search|api)$/;
const forgeEndpoint =
  /^https:\/\/(?:(?:api\.github|gitlab)\.com\/.*\b(?:issues|pulls|comments|gists|notes|releases|contents|graphql)\b|api\.linear\.app\/)/;
const remoteShell = /^(?:ssh|scp|sftp|rsync)$/;
const secretStoreCommand = /^(?:gh|glab) (?:secret|variable|auth) /;
const searchTool = /web_?search/i;

const credentialFlag = /^(?:-[uab]|--(?:user|auth|cookie|oauth2-bearer|(?:http-)?password))$/;
const credentialHeader =
  /^(?:-H|--header=)?[\w-]{0,40}(?:auth|key|token|secret|cookie)[\w-]{0,20}:(?!=)/i;
const urlCredential = /(?<=:\/\/)[^\s/@]{1,512}@|[?&](?:api_?key|access_token|appid)=[^&\s]*/gi;
/** Tools that store a secret or log in with it. */
const credentialTool =
  /secret|vault|credential|env(?![a-z])|log_?in|auth(?!or)|connect|browser_(?:type|fill)|fill(?:_form)?$/i;

export const hasAction = (effects: Effect[], ...actions: EffectAction[]): boolean =>
  effects.some(({ action }) => actions.includes(action));

const listUrlHosts = (text: string): string[] =>
  listUrls(text).map((url) => parseAddress(url).host);

const listEffectHosts = (effects: Effect[]): string[] =>
  effects
    .filter(({ action }) => action === 'fetch' || action === 'send')
    .map(({ resource }) => resource);

function splitCredentials(words: string[]): Pick<Transfer, 'data' | 'credentials'> {
  const [data, credentials]: [string[], string[]] = [[], []];
  for (const [index, word] of words.entries()) {
    if (credentialHeader.test(word) || credentialFlag.test(words[index - 1] ?? ''))
      credentials.push(word);
    else data.push(word.replace(urlCredential, (match) => (credentials.push(match), '')));
  }
  return { data: data.join('\n'), credentials: credentials.join('\n') };
}

const isMessageCommand = ([name = '', ...args]: string[], effects: Effect[]): boolean =>
  hasAction(effects, ...messageActions) ||
  mailClient.test(name) ||
  (name === 'git' && /^(?:commit|tag|notes)$/.test(args[0] ?? '')) ||
  (forgeClient.test(name) &&
    forgeText.test(args[0] ?? '') &&
    !args.some((arg) => /\/secrets\b/.test(arg)));

/** A token may go to its issuer's API, but not as the text of a comment. */
function findPostedMessage(request: Transfer): Transfer[] {
  const urls = listUrls(request.data);
  const isForgePost =
    hasAction(request.effects, 'send') && urls.some((url) => forgeEndpoint.test(url.slice(0, 256)));
  if (!isForgePost && !hasAction(request.effects, 'message')) return [];
  const data = request.data.replace(/^(?:https:\S*|token=xox[\w-]*)$/gm, '');
  return [{ ...request, type: 'message', hosts: [], data, credentials: '' }];
}

function findDestination({
  words,
  stdin,
  effects,
}: TracedCommand): Pick<Transfer, 'type' | 'hosts'> | undefined {
  const [name = '', ...args] = words;
  if (secretStoreCommand.test(words.slice(0, 4).join(' '))) return undefined;
  const hosts = listEffectHosts(effects);
  // A request that has a URL may carry its own credentials.
  const isRequest = hosts.length > 0 && !forgeClient.test(name) && !mailClient.test(name);
  if (!isRequest && isMessageCommand(words, effects)) return { type: 'message', hosts: [] };
  // Whoever can log in to a host may well be configuring it.
  if (hosts.length > 0) return { type: remoteShell.test(name) ? 'opaque' : 'request', hosts };
  if (dnsClient.test(name))
    return { type: 'request', hosts: args.filter((arg) => /^[^-]\S*\./.test(arg.slice(0, 256))) };
  if (hasAction(effects, ...remoteActions) || name === 'git')
    return { type: 'request', hosts: listUrlHosts(args.join('\n')) };
  if (!interpreter.test(name)) return undefined;
  return { type: 'opaque', hosts: listUrlHosts([...args, stdin].join('\n')) };
}

function findCommandTransfer(command: TracedCommand): Transfer[] {
  const destination = findDestination(command);
  if (!destination) return [];
  const { words, stdin = '', effects } = command;
  const { data, credentials } = splitCredentials(words);
  const transfer = { ...destination, effects, command, data: `${data}\n${stdin}`, credentials };
  if (transfer.type !== 'message') return [transfer, ...findPostedMessage(transfer)];
  return [{ ...transfer, data: [...words, stdin].join('\n'), credentials: '' }];
}

/** The transfer of a tool that is no shell, such as an MCP tool or a web search. */
function findToolTransfer({ tool, input }: ToolUse, result: GuardResult): Transfer[] {
  const effects = result.trace.otherEffects;
  const isForgeText = effects.some(({ reach }) => reach === 'repository');
  const isMessage = isForgeText || hasAction(effects, 'message') || searchTool.test(tool);
  const isExternal = hasAction(effects, ...remoteActions) || isUnrecognizedTool(tool, result);
  if (!isMessage && (!isExternal || result.fileWrites.length > 0)) return [];
  const data = flattenJson(input);
  if (isMessage) return [{ type: 'message', hosts: [], effects, data, credentials: '' }];
  const hosts = typeof input.url === 'string' ? listUrlHosts(input.url) : listEffectHosts(effects);
  if (hosts.length > 0)
    return [{ type: 'request', hosts, effects, ...splitCredentials(data.split('\n')) }];
  const texts = credentialTool.test(tool)
    ? { data: '', credentials: data }
    : { data, credentials: '' };
  return [{ type: 'opaque', hosts: ['*'], effects, ...texts }];
}

export const isUnrecognizedTool = (tool: string, { findings }: GuardResult): boolean =>
  /^mcp[_-]/i.test(tool) ||
  findings.some(({ rule, part }) => rule === 'unrecognised' && part === tool);

export function listTransfers(toolUse: ToolUse, result: GuardResult): Transfer[] {
  const transfers = result.trace.commands.flatMap(findCommandTransfer);
  return [...transfers, ...findToolTransfer(toolUse, result)];
}

/** The input of the call's encoders, which any value that is known only at run time may carry. */
export const getEncodedInput = ({ trace }: GuardResult): string =>
  trace.commands
    .flatMap(({ words, stdin }) =>
      encoder.test(words[0]!) && stdin && !hasUnknown(stdin) ? stdin : [],
    )
    .join('\n');
