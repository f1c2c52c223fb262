import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { parseCookie, stringifySetCookie } from 'cookie';
import type { FastifyReply } from 'fastify';
import type * as api from '#contract';
import { HttpError } from '../platform/http/http-error.js';
import type { Caller } from './caller.js';
import { ConsoleTokensRepository } from './console-tokens.repository.js';
import { KeysService } from './keys.service.js';
import { generateSecret, hashSecret, parseBearerToken } from './secret.js';

/** A console session needs both its cookie and its `x-standing-proof` header. */
interface Credentials {
  cookie: string;
  proof: string;
}

/** Cookies are shared by all ports of a host, so each session uses a distinct cookie name. */
const getCookieName = (proof: string): string => `standing_${hashSecret(proof).slice(0, 12)}`;

const toSessionSecret = ({ cookie, proof }: Credentials): string => `${cookie} ${proof}`;

function parseSession(headers: IncomingHttpHeaders): Credentials | undefined {
  const proof = headers['x-standing-proof'];
  if (typeof proof !== 'string') return undefined;
  const cookie = parseCookie(headers.cookie ?? '')[getCookieName(proof)];
  return cookie ? { cookie, proof } : undefined;
}

function setCookie(
  reply: FastifyReply,
  { cookie: value, proof }: Credentials,
  expires: Date,
): void {
  // The Origin header has the browser's scheme, even behind a TLS-terminating proxy.
  const secure = reply.request.headers.origin?.startsWith('https:');
  const options = { path: '/v1', httpOnly: true, sameSite: 'strict', secure, expires } as const;
  reply.header('set-cookie', stringifySetCookie({ name: getCookieName(proof), value, ...options }));
}

@Injectable()
export class ConsoleSessionsService {
  constructor(
    private readonly tokens: ConsoleTokensRepository,
    private readonly keys: KeysService,
  ) {}

  async createLink(headers: IncomingHttpHeaders): Promise<api.ConsoleLink> {
    const key = parseBearerToken(headers);
    if (!key) throw new HttpError(403, 'A link needs a key: a session cannot prolong itself.');
    const token = generateSecret();
    const expiry = await this.tokens.issueToken('link', token, hashSecret(key));
    return { token, expires_at: expiry.toISOString() };
  }

  async signIn(token: string, reply: FastifyReply): Promise<api.ConsoleSession> {
    const keyHash = await this.tokens.consumeToken('link', token);
    if (!keyHash || !(await this.keys.findCaller(keyHash)))
      throw new HttpError(401, 'This link has been used or has expired.');
    await this.signOut(reply);
    const session = { cookie: generateSecret(), proof: generateSecret() };
    const expiry = await this.tokens.issueToken('session', toSessionSecret(session), keyHash);
    setCookie(reply, session, expiry);
    return { proof: session.proof, expires_at: expiry.toISOString() };
  }

  async signOut(reply: FastifyReply): Promise<api.SignedOut> {
    const session = parseSession(reply.request.headers);
    if (session) {
      await this.tokens.consumeToken('session', toSessionSecret(session));
      setCookie(reply, { ...session, cookie: '' }, new Date(0));
    }
    return { status: 'signed_out' };
  }

  async findCaller(headers: IncomingHttpHeaders): Promise<Caller | undefined> {
    const session = parseSession(headers);
    if (!session) throw new HttpError(401, 'Send a key in the header "Authorization: Bearer KEY".');
    const keyHash = await this.tokens.findKeyHash('session', toSessionSecret(session));
    if (!keyHash) throw new HttpError(401, 'This session has ended. Run "standing console".');
    return this.keys.findCaller(keyHash);
  }
}
