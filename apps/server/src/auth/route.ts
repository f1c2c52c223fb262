import { applyDecorators, HttpCode, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { problem, type Role } from '#contract';
import type { Runtime } from '../platform/runtime.js';
import type { Caller } from './caller.js';

export const routeMetadata = 'standing:route';

/** Runs before the key lookup. Throws to reject the request, or returns a caller to skip the lookup. */
export type RouteAuthenticator = (
  request: FastifyRequest,
  secret: string,
  runtime: Runtime,
) => Caller | undefined;

export interface RouteOptions {
  /** The roles allowed in addition to `admin`. A handler without `@Route` rejects every key. */
  access: readonly Role[] | 'public';
  status?: number;
  authenticate?: RouteAuthenticator;
}

/** Declares a route's access and response schema, for both the key guard and OpenAPI. */
export function Route(summary: string, reply: z.ZodType, options: RouteOptions): MethodDecorator {
  const { access, status = 200 } = options;
  const description =
    access === 'public' ? 'Needs no key.' : `Keys: ${[...access, 'admin'].join(', ')}.`;
  return applyDecorators(
    SetMetadata(routeMetadata, options),
    HttpCode(status),
    ApiOperation({ summary, description }),
    ApiResponse({ status, standardSchema: reply }),
    ApiResponse({ status: 'default', description: 'A problem document', standardSchema: problem }),
    ...(access === 'public' ? [] : [ApiBearerAuth()]),
  );
}
