import { Body, Controller, Get, Post, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { Runtime } from '../../platform/runtime.js';
import { AuthzenService } from './authzen.service.js';

export const paths = {
  evaluation: '/access/v1/evaluation',
  evaluations: '/access/v1/evaluations',
  configuration: '/.well-known/authzen-configuration',
};

const access = ['agent', 'gateway'] as const;

@Controller()
export class AuthzenController {
  constructor(
    private readonly runtime: Runtime,
    private readonly authzen: AuthzenService,
  ) {}

  @Post(paths.evaluation)
  @Route('AuthZEN: decide a tool call', api.evaluation, { access })
  evaluateCall(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.evaluationRequest }) request: api.EvaluationRequest,
  ): Promise<api.Evaluation> {
    return this.authzen.evaluateCall(caller, request);
  }

  @Post(paths.evaluations)
  @Route('AuthZEN: decide several, in order', api.evaluations, { access })
  evaluateBatch(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.evaluationsRequest }) request: api.EvaluationsRequest,
  ): Promise<api.Evaluations> {
    return this.authzen.evaluateBatch(caller, request);
  }

  @Get(paths.configuration)
  @Route('AuthZEN: discovery', api.authzenConfiguration, { access })
  getConfiguration(@Req() { protocol, host }: FastifyRequest): api.AuthzenConfiguration {
    const baseUrl = this.runtime.settings.publicUrl ?? `${protocol}://${host}`;
    return {
      policy_decision_point: baseUrl,
      access_evaluation_endpoint: baseUrl + paths.evaluation,
      access_evaluations_endpoint: baseUrl + paths.evaluations,
    };
  }
}
