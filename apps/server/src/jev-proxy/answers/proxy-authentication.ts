import { hash, randomUUID } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { type Caller, createUnboundCaller } from '../../auth/caller.js';
import type { RouteAuthenticator } from '../../auth/route.js';
import { hashSecret, secretPrefix } from '../../auth/secret.js';
import { HttpError } from '../../platform/http/http-error.js';

const viaHeader = 'x-standing-via';
const processId = randomUUID();
const maxHops = 8;

const parseHops = (request?: FastifyRequest): string[] =>
  String(request?.headers[viaHeader] ?? '').match(/[\da-f-]{36}/g) ?? [];

/** Lists the proxies that a request has passed through, for loop detection. */
export const buildViaHeaders = (request?: FastifyRequest): Record<string, string> => ({
  [viaHeader]: [...parseHops(request), processId].join(', '),
});

// Not a property of `Caller`, so that storing or logging a caller cannot leak the key.
const passthroughKeys = new WeakMap<Caller, string>();

export const findPassthroughKey = (caller: Caller): string | undefined =>
  passthroughKeys.get(caller);

function createPassthroughCaller(jevKey: string): Caller {
  const id = `jev-key:${hash('sha256', `guest\n${jevKey}`).slice(0, 16)}`;
  const caller = createUnboundCaller(id, 'gateway', false);
  passthroughKeys.set(caller, jevKey);
  return caller;
}

/** Rejects proxy loops, and accepts callers with their own Jev key, which Jev validates. */
export const authenticateProxyRequest: RouteAuthenticator = (request, secret, runtime) => {
  const { settings, adminKey } = runtime;
  const hops = parseHops(request);
  if (hops.includes(processId) || hops.length >= maxHops) {
    throw new HttpError(
      508,
      "The proxy is pointed at itself. Set STANDING_JEV_URL to Jev's address.",
    );
  }
  if (!settings.proxy.ownKeys) return undefined;
  // Matches on the prefix, so that a revoked or malformed Standing key is never sent upstream.
  const isStandingKey =
    secret.includes(secretPrefix) || hashSecret(secret) === hashSecret(adminKey);
  return isStandingKey ? undefined : createPassthroughCaller(secret);
};
