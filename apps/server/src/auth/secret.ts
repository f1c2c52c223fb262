import { hash, randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

export const secretPrefix = 'stk_';

export const generateSecret = (): string => secretPrefix + randomBytes(32).toString('base64url');

/** A key is 256 random bits, so a fast hash is as safe to store as a slow one. */
export const hashSecret = (secret: string): string => hash('sha256', secret);

export const parseBearerToken = (headers: IncomingHttpHeaders): string | undefined =>
  /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
