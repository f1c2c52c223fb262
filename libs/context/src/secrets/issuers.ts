/** Where each issuer's tokens belong. Issuers whose servers are often self-hosted are not listed. */
const domainsByIssuer = new Map(
  Object.entries({
    github: 'github.com githubusercontent.com githubcopilot.com ghcr.io ghe.com',
    aws: 'amazonaws.com amazon.com api.aws',
    google: 'googleapis.com google.com gcr.io pkg.dev run.app cloudfunctions.net firebaseio.com',
    slack: 'slack.com',
    stripe: 'stripe.com',
    anthropic: 'anthropic.com claude.ai claude.com',
    openai: 'openai.com chatgpt.com',
    openrouter: 'openrouter.ai',
    groq: 'groq.com',
    replicate: 'replicate.com',
    vercel: 'vercel.com vercel.sh',
    xai: 'x.ai',
    perplexity: 'perplexity.ai',
    npm: 'npmjs.org npmjs.com yarnpkg.com',
    pypi: 'pypi.org',
    huggingface: 'huggingface.co huggingface.cloud hf.co hf.space',
    sendgrid: 'sendgrid.com sendgrid.net',
    digitalocean: 'digitalocean.com',
    shopify: 'shopify.com myshopify.com',
    supabase: 'supabase.com supabase.co',
    docker: 'docker.com docker.io',
    linear: 'linear.app',
    notion: 'notion.com notion.so',
    // These never leave the machine.
    privateKey: '',
    age: '',
  }).map(([issuer, domains]) => [issuer, domains.split(' ').filter(Boolean)]),
);

const issuerAliases = new Map([
  ['gh', 'github'],
  ['hf', 'huggingface'],
  ['gemini', 'google'],
]);

const genericWord =
  /^(?:api|key|apikey|secret|token|pass|password|passwd|pwd|auth|authorization|access|refresh|private|client|app|admin|bearer|credentials?|service|session|user|prod|production|staging|dev|live|test|the|my|is|id|x|text|stdout|output|content|\d*)$/;

/** The words of a secret's `name` that may name its service: `acme` in `ACME_API_KEY`. */
export const listServiceWords = (name = ''): string[] =>
  name
    .split(/[^A-Za-z\d]|(?<=[a-z])(?=[A-Z])/)
    .map((word) => word.toLowerCase())
    .filter((word) => !genericWord.test(word));

export const hasKnownDomains = (issuer: string | undefined): issuer is string =>
  domainsByIssuer.has(issuer ?? '');

export const findIssuerByName = (name: string | undefined): string | undefined =>
  listServiceWords(name)
    .map((word) => issuerAliases.get(word) ?? word)
    .find((word) => domainsByIssuer.get(word)?.length);

export const isIssuerHost = (issuer: string, host: string): boolean =>
  domainsByIssuer.get(issuer)?.some((domain) => `.${host}`.endsWith(`.${domain}`)) ?? false;
