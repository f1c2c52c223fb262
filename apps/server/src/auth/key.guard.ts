import { type CanActivate, type ExecutionContext, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { HttpError } from '../platform/http/http-error.js';
import { isUnixSocketRequest } from '../platform/http/unix-socket.js';
import { Runtime } from '../platform/runtime.js';
import type { Caller } from './caller.js';
import { ConsoleSessionsService } from './console-sessions.service.js';
import { KeysService } from './keys.service.js';
import { routeMetadata, type RouteOptions } from './route.js';
import { hashSecret, parseBearerToken } from './secret.js';

export type AuthenticatedRequest = FastifyRequest & { caller: Caller };

@Injectable()
export class KeyGuard implements CanActivate {
  constructor(
    private readonly keys: KeysService,
    private readonly sessions: ConsoleSessionsService,
    private readonly runtime: Runtime,
  ) {}

  canActivate(context: ExecutionContext): Promise<boolean> {
    return this.authorizeRequest(context.switchToHttp().getRequest(), context.getHandler());
  }

  /** Sets `request.caller` if the key's role may call `handler`. */
  async authorizeRequest(request: AuthenticatedRequest, handler: object): Promise<boolean> {
    const options = Reflect.getMetadata(routeMetadata, handler) as RouteOptions | undefined;
    if (!options) return false;
    const { access, authenticate } = options;
    if (access === 'public') return true;

    const secret = parseBearerToken(request.headers);

    const caller = secret
      ? (authenticate?.(request, secret, this.runtime) ??
        (await this.keys.findCaller(hashSecret(secret))))
      : await this.sessions.findCaller(request.headers);
    if (!caller) throw new HttpError(401, 'This key is unknown or has been revoked.');
    if (caller.role !== 'admin' && !access.includes(caller.role)) {
      const roles = [...access, 'admin'].join(' or ');
      throw new HttpError(403, `This needs a key with the role ${roles}, not ${caller.role}.`);
    }
    request.caller = isUnixSocketRequest(request) ? { ...caller, isLocal: true } : caller;
    return true;
  }
}
