import type { onRequestHookHandler } from 'fastify';

const defaultDirectives = {
  'default-src': "'none'",
  'script-src': "'self'",
  'style-src': "'self'",
  'img-src': "'self'",
  'connect-src': "'self'",
  'base-uri': "'none'",
  'form-action': "'none'",
  'frame-ancestors': "'none'",
};

/** Required on every page of this origin, since any of them could use the console session. */
export function createPageHeadersHook(
  overrides: Partial<typeof defaultDirectives> = {},
): onRequestHookHandler {
  const headers = {
    'content-security-policy': Object.entries({ ...defaultDirectives, ...overrides })
      .map((directive) => directive.join(' '))
      .join('; '),
    'x-frame-options': 'DENY',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'no-referrer',
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
  };
  return (_request, reply, done) => {
    reply.headers(headers);
    done();
  };
}
