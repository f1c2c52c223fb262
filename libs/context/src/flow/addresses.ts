const url = /\b(?:https?|ftps?|wss?|ssh|git):\/\/[^\s"'`<>\\)\]]+|\bgit@[\w.-]{1,253}:[\w./-]+/gi;
const emailAddress = /(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b/gi;
/** Also matches file names and member expressions, which no call sends data to. */
const bareAddress =
  /(?<![\w.@/-])(?:(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}|\d{1,3}(?:\.\d{1,3}){3})(?![\w(@-])(?:\/[\w.-]{1,100})?/gi;

export const listUrls = (text: string): string[] => text.match(url) ?? [];

export const listEmailAddresses = (text: string): string[] =>
  text.includes('@') ? (text.match(emailAddress) ?? []).map((match) => match.toLowerCase()) : [];

/** URLs, and host names without a scheme. */
export const listAddresses = (text: string): string[] => [
  ...new Set([...listUrls(text), ...(text.match(bareAddress) ?? [])]),
];

export function parseAddress(address: string): { host: string; path: string } {
  const [, host = '', path = ''] =
    /^(?:[a-z+]+:\/\/)?(?:[^/?#]*@)?(\[[^\]]*\]|[^/:?#]*)(?::\d+(?![\w-]))?[:/]?([^?#]*)/.exec(
      address.toLowerCase(),
    )!;
  return { host: host.replace(/(?<=[\w])[.,;!]{1,3}$/, ''), path };
}

/** Country-code suffixes, and domains whose subdomains belong to their customers. */
const publicSuffix =
  /^(?:(?:com?|org|net|ac|gov|edu)\.[a-z]{2}|(?:vercel|netlify|ngrok|ngrok-free|web|run)\.app|(?:github|gitlab|ngrok)\.io|(?:pages|workers|fly|deno)\.dev|(?:herokuapp|onrender|trycloudflare)\.com)$/;

/** Approximates the registrable domain: `api.acme.co.uk` gives `acme.co.uk`. */
export function getDomain(host: string): string {
  if (/^[\d.]+$/.test(host)) return host;
  const labels = host.split('.');
  return labels.slice(publicSuffix.test(labels.slice(-2).join('.')) ? -3 : -2).join('.');
}
