import type { GuardResult, TracedCommand } from '#guard';
import { listAddresses, listEmailAddresses, listUrls, parseAddress } from '../flow/addresses.js';
import { type BoundedList, createBoundedList, omitEmptyList } from '../flow/bounded-list.js';
import type { ComputeDigest } from '../flow/digest.js';
import { flattenJson } from '../flow/json-text.js';
import {
  forgeClient,
  hasAction,
  mailClient,
  type ToolUse,
  type Transfer,
} from '../flow/transfers.js';
import {
  carriesData,
  getAddressSource,
  installPrefix,
  listPackages,
  sourcesPerEventMax,
} from './sources.js';

/** A call's use of a source for more than reading. */
export interface SourceUse {
  action: 'send' | 'run';
  source: string;
  digest: string;
  /** The digest of the URL, if the use is harmless where the content gave exactly that link. */
  link?: string;
}

type Use = Omit<SourceUse, 'digest' | 'action'> & { action: SourceUse['action'] | 'read' };

const recipientKey =
  /^(?:to|b?cc|recipients?|emails?|attendees|(?:to|b?cc|recipient|forward)_?(?:to|emails?|address(?:es)?|recipients))$/i;
const remoteChange = /^git (?:remote (?:add|set-url)|config (?:\S+ )?remote\.|push|submodule add)/;
const packageRunner = /^(?:npx|pnpx|bunx|uvx)$/;
const installVerb = new RegExp(`^(?:python3? |uv )?(?:${installPrefix}) `);
const reader = /^(?:cd|pushd|ls|tree|find|cat|head|tail|sed|grep|rg|wc|du|echo|git|rm|mkdir|true)$/;

function listRecipients(input: object): string[] {
  return Object.entries(input).flatMap(([key, value]: [string, unknown]) => {
    if (recipientKey.test(key)) return listEmailAddresses(flattenJson(value));
    return typeof value === 'object' && value !== null ? listRecipients(value) : [];
  });
}

const toUses = (action: Use['action'], sources: string[]): Use[] =>
  sources.map((source) => ({ action, source }));

/** `runsFetched` means that the call runs what it fetches. */
function listRequestUses({ hosts, effects, data, command }: Transfer, runsFetched: boolean): Use[] {
  const hostSet = new Set(hosts);
  const addresses = listAddresses(data).filter((address) =>
    hostSet.has(parseAddress(address).host),
  );
  const unlisted = hostSet.difference(
    new Set(addresses.map((address) => parseAddress(address).host)),
  );
  const targets = [...addresses, ...unlisted];
  const sources = targets.map(getAddressSource);
  if (hasAction(effects, 'install') || runsFetched) return toUses('run', sources);
  if (
    hasAction(effects, 'send', 'push') ||
    remoteChange.test(command?.words.slice(0, 5).join(' ') ?? '')
  )
    return toUses('send', sources);
  // `curl -G` moves its data into the query.
  if (command?.words.some((word) => /^(?:-[a-zA-Z]*G|--get|--url-query)$/.test(word)))
    return toUses('send', sources);
  return targets.map((link, index) => ({
    action: carriesData(link) ? 'send' : 'read',
    source: sources[index]!,
    link,
  }));
}

function listTransferUses(transfer: Transfer, { input }: ToolUse, runsFetched: boolean): Use[] {
  const { type, command, data } = transfer;
  const [program = '', ...args] = command?.words ?? [];
  if (mailClient.test(program)) return toUses('send', listEmailAddresses(args.join(' ')));
  const recipients = command ? [] : toUses('send', listRecipients(input));
  // These contact the repository's own forge.
  if (type === 'message' || forgeClient.test(program)) return recipients;
  if (type === 'opaque' && !(command && hasAction(transfer.effects, 'send'))) {
    const isSending = command !== undefined && /\b(?:post|put)\b|\bdata=/i.test(data);
    return isSending ? toUses('send', listUrls(data).map(getAddressSource)) : recipients;
  }
  return [...recipients, ...listRequestUses(transfer, runsFetched)];
}

function runsFetchedCode({ findings, trace }: GuardResult): boolean {
  if (findings.some(({ rule }) => rule === 'download.run')) return true;
  const index = trace.commands.findIndex(({ words }) => words[0] === 'git' && words[1] === 'clone');
  return index !== -1 && trace.commands.slice(index).some(({ words }) => !reader.test(words[0]!));
}

function listInstallUses({ words }: TracedCommand): Use[] {
  const [program = '', ...operands] = words.filter((word) => !word.startsWith('-'));
  // A package runner's other operands are the package's arguments.
  const line = packageRunner.test(program)
    ? `uvx ${operands[0] ?? ''}`
    : `${program} ${operands.join(' ')}`;
  const match = installVerb.exec(line);
  if (!match) return [];
  const names = line
    .slice(match[0].length)
    .split(' ')
    .flatMap((operand) => [
      ...listPackages(`uvx ${operand}`),
      ...listAddresses(operand).map(getAddressSource),
    ]);
  return toUses('run', [...names, ...listUrls(words.join(' ')).map(getAddressSource)]);
}

/** `sources` are the digests of all sources that the call names, including those that it reads. */
export function deriveSourceFacts(
  toolUse: ToolUse,
  result: GuardResult,
  transfers: Transfer[],
  computeDigest: ComputeDigest,
): { sourceUses: SourceUse[]; sources: BoundedList<string> | undefined } {
  const runsFetched = runsFetchedCode(result);
  const uses = [
    ...transfers.flatMap((transfer) => listTransferUses(transfer, toolUse, runsFetched)),
    ...result.trace.commands.flatMap(listInstallUses),
  ];
  const digests = new Map(uses.map(({ source }) => [source, computeDigest(source)]));
  const sourceUses = uses.flatMap(({ action, source, link }) =>
    action === 'read'
      ? []
      : { action, source, digest: digests.get(source)!, link: link && computeDigest(link) },
  );
  const { items } = createBoundedList([...digests.values()], sourcesPerEventMax);
  return { sourceUses, sources: omitEmptyList({ items }) };
}
