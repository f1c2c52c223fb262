// Finds the places to which a call would disclose text. It depends on no state.
import { type Answers, type FileWrite, getZone, type GuardResult, hasUnknown } from '#guard';
import { type AnswerTypes, getQuestionKey, isGitIgnored } from '#guard';
import { type Question, replaceUnknown, SECRET } from '#guard';
import { type FoundSecret, redactText } from '#redaction';
import { getDomain, listUrls, parseAddress } from '../flow/addresses.js';
import { type BoundedList, createBoundedList, omitEmptyList } from '../flow/bounded-list.js';
import type { ComputeDigest } from '../flow/digest.js';
import { listJsonStrings } from '../flow/json-text.js';
import { getEncodedInput, interpreter, type ToolUse, type Transfer } from '../flow/transfers.js';
import { type Content, ContentScanner } from './content.js';
import { findIssuerByName } from './issuers.js';
import { type SeenSecret, secretsPerEventMax, toSeenSecrets } from './seen.js';
import type { Disclosures, Recipient, Sink, StagedFile } from './sink.js';

interface SecretFacts {
  disclosures: Disclosures;
  questions: Question[];
  secrets: BoundedList<SeenSecret> | undefined;
  staged: StagedFile[] | undefined;
}

const stagedDigestCountMax = 512;
const testPath = /(?:^|[/_.-])(?:tests?|specs?|fixtures?|testdata|mocks?|e2e)(?:[/_.-]|$)/i;
const networkCode = /\b(?:fetch|requests|urllib|urlopen|httpx|axios|http\.client|Net::HTTP)\b/;

const environmentRead =
  /\b(?:env|environ|getenv|ENV)(?:\.get|\.fetch)?[.[({]["']?([A-Z\d_]{1,64}_(?:TOKEN|KEY|SECRET))\b/g;

const isEmpty = ({ digests, tokens, isTruncated }: Content): boolean =>
  digests.length + tokens.length === 0 && !isTruncated;

/** The tokens that inline code reads from its environment. One of no known issuer may belong to any host. */
function listEnvironmentReads(code: string): Content[] {
  const names = Array.from(code.matchAll(environmentRead), ([, name]) => name!);
  const issuers = new Set(names.flatMap((name) => findIssuerByName(name) ?? []));
  const tokens = [...issuers].map((issuer) => ({ issuer, isCertain: false, isReference: true }));
  return tokens.length > 0 ? [{ digests: [], tokens }] : [];
}

function truncateContent({ digests, tokens, isTruncated }: Content): Content {
  const list = createBoundedList(digests, stagedDigestCountMax);
  return { digests: list.items, tokens, isTruncated: isTruncated ?? list.isTruncated };
}

class SinkCollector {
  readonly sinks: Sink[] = [];
  readonly questions: Question[] = [];
  readonly staged: StagedFile[] = [];
  readonly seen: SeenSecret[] = [];
  readonly scanner: ContentScanner;
  private readonly secretVariables: string[];
  private readonly encodedInput: string;
  /** Once it is spent, a file counts as tracked. */
  private ignoreBudget = 1_000_000;

  constructor(
    private readonly result: GuardResult,
    private readonly answers: Answers | undefined,
    private readonly computeDigest: ComputeDigest,
  ) {
    this.scanner = new ContentScanner(computeDigest);
    this.secretVariables = [
      ...new Set(result.trace.commands.flatMap((command) => command.secretVariables)),
    ];
    this.encodedInput = getEncodedInput(result);
  }

  addTransfer({ type, hosts, effects, data, credentials, command }: Transfer): void {
    if (type !== 'message' && hosts.length === 0) return;
    const variables = command?.secretVariables.length
      ? command.secretVariables
      : this.secretVariables;
    const paths = effects.filter(({ action }) => action === 'read').map(({ resource }) => resource);
    const recipients = this.toRecipients(hosts);
    const sink = {
      type,
      recipients,
      paths,
      data: this.scanText(data, variables),
      credentials: this.scanText(credentials, variables),
    };
    if (interpreter.test(command?.words[0] ?? '')) sink.data.push(...listEnvironmentReads(data));
    // In a script that an earlier call wrote, the guard reads a redacted secret as unknown.
    if (hasUnknown(data) || hasUnknown(credentials))
      paths.push(...this.result.questions.map(({ path }) => path));
    this.sinks.push(sink);
    if (recipients.length > 0 && hosts[0] !== '*') this.addUses(sink, `${credentials}\n${data}`);
  }

  addFileWrite({ path, added = '', removed = '', isWhole }: FileWrite): void {
    const zone = getZone(path, this.result.pathContext, false);
    // Blank lines stay, so that a new file's text equals the input's and is scanned once.
    const keptLines = new Set(removed.split('\n').filter(Boolean));
    const text = added
      .split('\n')
      .filter((line) => !keptLines.has(line))
      .join('\n');
    const data = this.omitRemoved(this.scanText(text, this.secretVariables), removed);
    const isTracked = zone === 'workspace' && !this.isIgnored(path, text);
    if (zone !== 'secret' && (!isTracked || data.some(({ tokens }) => tokens.length > 0)))
      this.staged.push({
        path: redactText(replaceUnknown(path)),
        contents: data.map(truncateContent),
        isWhole,
      });
    if (data.length === 0) return;
    const sink = { recipients: [], data, credentials: [], paths: [] };
    if (zone === 'secret') return this.addSeen(this.scanner.scanText(text).found, true);
    if (isTracked) {
      const isTest = testPath.test(path.slice(this.result.pathContext.workspace.length));
      this.sinks.push({ ...sink, type: isTest ? 'test_file' : 'tracked_file' });
      return;
    }
    // The guard cannot follow the requests of such a script when it runs.
    const hosts = networkCode.test(text) ? listUrls(text).map((url) => parseAddress(url).host) : [];
    if (hosts.length > 0)
      this.sinks.push({ ...sink, type: 'opaque', recipients: this.toRecipients(hosts) });
  }

  /** It costs another round of classification, so it asks only about a write with a visible secret. */
  private isIgnored(path: string, text: string): boolean {
    if (!text.includes(SECRET) && this.scanner.scanText(text).found.length === 0) return false;
    const findAnswer = <Kind extends keyof AnswerTypes>(
      kind: Kind,
      filePath: string,
    ): AnswerTypes[Kind] | undefined => {
      const question = { kind, path: filePath };
      this.questions.push(question);
      return this.answers?.values[getQuestionKey(question)] as AnswerTypes[Kind] | undefined;
    };
    const consumeBudget = (amount: number): void => void (this.ignoreBudget -= amount);
    const analysis = { pathContext: this.result.pathContext, findAnswer, consumeBudget };
    return this.ignoreBudget > 0 && !hasUnknown(path) && isGitIgnored(analysis, path);
  }

  /** An edit that keeps a secret in a file discloses nothing new. */
  private omitRemoved(contents: Content[], removed: string): Content[] {
    if (removed === '' || contents.every(({ digests }) => digests.length === 0)) return contents;
    const kept = new Set(this.scanner.scanText(removed).content.digests);
    return contents.flatMap((content) => {
      const digests = content.digests.filter((digest) => !kept.has(digest));
      return digests.length > 0 || content.digests.length === 0 ? { ...content, digests } : [];
    });
  }

  /** `variables` are the names that a `SECRET` sentinel in `text` may stand for. */
  private scanText(text: string, variables: string[]): Content[] {
    const contents = [this.scanner.scanText(text).content];
    if (hasUnknown(text)) contents.push(this.scanner.scanText(this.encodedInput).content);
    if (text.includes(SECRET)) {
      const issuers = new Set(variables.map(findIssuerByName));
      contents.push({
        digests: [],
        tokens: [...issuers].map((issuer) => ({ issuer, isCertain: false, isReference: true })),
      });
    }
    return contents.filter((content) => !isEmpty(content));
  }

  private toRecipients(hosts: string[]): Recipient[] {
    return [...new Set(hosts)].map((text) => {
      const host = replaceUnknown(text);
      const domain = getDomain(host);
      return { host, identities: [domain, domain.split('.')[0]!].map(this.computeDigest) };
    });
  }

  /** If the call may run, its recipients own the secrets and the kinds of token that it sends. */
  private addUses({ recipients, data, credentials }: Sink, text: string): void {
    if (data.length + credentials.length === 0) return;
    const owners = recipients.slice(0, secretsPerEventMax).map(({ identities }) => identities[0]!);
    for (const { issuer } of [...data, ...credentials].flatMap(({ tokens }) => tokens))
      if (issuer) this.seen.push({ digests: [issuer], owners });
    this.addSeen(this.scanner.scanText(text).found, false, owners);
  }

  private addSeen(found: FoundSecret[], isConfidential: boolean, owners: string[] = []): void {
    const labelled = found.filter(({ isLabelled }) => isLabelled);
    const { items, isTruncated } = toSeenSecrets(
      labelled,
      { domains: [], isConfidential },
      this.computeDigest,
    );
    for (const item of items) this.seen.push({ ...item, owners: [...item.owners, ...owners] });
    // One more than the bound marks the stored list as truncated.
    if (isTruncated) this.seen.push({ digests: [], owners: [] });
  }
}

const memoize = <Value>(compute: () => Value): (() => Value) => {
  let value: Value | undefined;
  return () => (value ??= compute());
};

export function deriveSecretFacts(
  { input, isRedacted }: ToolUse,
  result: GuardResult,
  transfers: Transfer[],
  answers: Answers | undefined,
  computeDigest: ComputeDigest,
): SecretFacts {
  const collector = new SinkCollector(result, answers, computeDigest);
  const collectSinks = memoize(() => {
    for (const transfer of transfers) collector.addTransfer(transfer);
    for (const write of result.fileWrites) collector.addFileWrite(write);
    return collector.sinks.filter(
      ({ data, credentials, paths }) => data.length + credentials.length + paths.length > 0,
    );
  });
  const listCandidates = memoize(() => {
    collectSinks();
    for (const text of [result.commands.flat().join('\n'), ...listJsonStrings(input)])
      collector.scanner.addCandidates(text);
    return collector.scanner.candidates;
  });
  const disclosesOnlySeen =
    !isRedacted &&
    transfers.length + result.commands.length === 0 &&
    result.fileWrites.every(({ path }) => getZone(path, result.pathContext, false) === 'workspace');
  if (!disclosesOnlySeen) collectSinks();
  const { questions, staged, seen } = collector;
  return {
    // Getters, because most sessions see no secret. A worker's structured clone evaluates them.
    disclosures: {
      disclosesOnlySeen,
      get sinks() {
        return collectSinks();
      },
      get candidates() {
        return listCandidates();
      },
    },
    questions: [...questions],
    secrets: omitEmptyList(createBoundedList(seen, secretsPerEventMax)),
    staged: staged.length > 0 ? staged : undefined,
  };
}
