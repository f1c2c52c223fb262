import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import * as api from '#contract';
import { jevRequest } from '#contract/jev';
import { type ModelList, modelList } from '#jev';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { validateRequest } from '../../platform/http/schema.pipe.js';
import { proxyRoles as access } from '../access.js';
import { ApiScope, CurrentScopedCaller, type ScopedCaller } from '../scoped-caller.js';
import { authenticateProxyRequest } from './proxy-authentication.js';
import { ProxyService } from './proxy.service.js';

// The SDK appends its paths to whatever base URL it was given.
const basePaths = ['v1', 'v1/v1', 'v1/systemone/v1', ''];
const expandPaths = (name: string): string[] => basePaths.map((base) => `${base}/${name}`);

const authenticate = authenticateProxyRequest;

@Controller()
export class AnswersController {
  constructor(private readonly proxy: ProxyService) {}

  @Post([...expandPaths('systemone'), 'v1/predict'])
  @Route('Ask Jev, as at its own address', api.proxyReply, { access, authenticate })
  @ApiBody({ schema: z.toJSONSchema(jevRequest, { target: 'openapi-3.0', io: 'input' }) as object })
  @ApiScope()
  askJev(
    @CurrentScopedCaller() client: ScopedCaller,
    @Body() body: unknown,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<api.ProxyReply | string> {
    // Jev responds to an invalid body with 422.
    return this.proxy.askJev(client, validateRequest(jevRequest, body, 'body', 422), reply);
  }

  @Get(expandPaths('models'))
  @Route("Jev's own list of models", modelList, { access, authenticate })
  listModels(
    @CurrentCaller() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ModelList | string> {
    return this.proxy.listModels(caller, reply);
  }

  @Get('healthz')
  @Route('Whether the process answers', api.health, { access })
  checkLiveness(): api.Health {
    return { status: 'ok', service: 'standing' };
  }

  @Get('readyz')
  @Route('Whether the database and Jev answer', api.readiness, { access })
  async checkReadiness(@Res({ passthrough: true }) reply: FastifyReply): Promise<api.Readiness> {
    const readiness = await this.proxy.checkReadiness();
    if (!readiness.ready) reply.status(503);
    return readiness;
  }

  @Get('v1/providers')
  @Route("Jev's health, and how calls were merged", api.providers, { access })
  getProviders(@CurrentCaller() caller: Caller): Promise<api.Providers> {
    return this.proxy.getProviders(caller);
  }
}
