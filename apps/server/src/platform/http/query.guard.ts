import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { truncateText } from '#common/text';
import { redactText } from '#redaction';
import { HttpError } from './http-error.js';

type RouteArguments = Record<string, { data?: string; schema?: z.ZodObject }>;

/** An ignored parameter, such as a misspelled filter or `dry_run`, would appear to have applied. */
export function rejectUnknownParameters({ query }: FastifyRequest, knownNames: string[]): void {
  const name = Object.keys(query as object).find((key) => !knownNames.includes(key));
  if (name === undefined) return;
  throw new HttpError(
    400,
    `${truncateText(redactText(name), 100)}: no such query parameter. This route takes ${knownNames.join(', ') || 'none'}.`,
  );
}

/** The names that the handler's `@Query` arguments declare. */
function listParameterNames(context: ExecutionContext): string[] {
  const [controller, { name }] = [context.getClass(), context.getHandler()];
  const metadata = Reflect.getMetadata(ROUTE_ARGS_METADATA, controller, name) as unknown;
  return Object.entries((metadata ?? {}) as RouteArguments)
    .filter(([key]) => key.startsWith(`${RouteParamtypes.QUERY}:`))
    .flatMap(([, { data, schema }]) => data ?? Object.keys(schema!.shape));
}

export const queryGuard: CanActivate = {
  canActivate(context) {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (request.url.includes('?')) rejectUnknownParameters(request, listParameterNames(context));
    return true;
  },
};
