import type { IncomingHttpHeaders } from 'node:http';
import { unescape } from 'node:querystring';
import { createParamDecorator } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import { identifier, type Scoped } from '#contract';
import { type Caller, requireScope } from '../auth/caller.js';
import type { AuthenticatedRequest } from '../auth/key.guard.js';
import { validateRequest } from '../platform/http/schema.pipe.js';

/** The caller, with the scope from the `x-standing-scope` header if present. */
export interface ScopedCaller extends Scoped {
  caller: Caller;
}

// A header, because the SDK can set one for all of its calls.
const scopeHeader = 'x-standing-scope';

export function parseScopedCaller(caller: Caller, headers: IncomingHttpHeaders): ScopedCaller {
  const header = headers[scopeHeader];
  if (header === undefined) return { caller };
  // Node decodes header bytes as Latin-1, while curl sends UTF-8.
  const text = unescape(Buffer.from(String(header), 'latin1').toString());
  const scope = validateRequest(identifier, text, scopeHeader);
  requireScope(caller, scope);
  return { caller, scope };
}

export const CurrentScopedCaller = createParamDecorator((_data, context) => {
  const { caller, headers } = context.switchToHttp().getRequest<AuthenticatedRequest>();
  return parseScopedCaller(caller, headers);
});

export const ApiScope = (): MethodDecorator => ApiHeader({ name: scopeHeader, required: false });
