import { Module } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, onSendHookHandler } from 'fastify';
import type { ProblemDocument } from '#contract';
import { AuthModule } from '../auth/auth.module.js';
import { EnforcementModule } from '../enforcement/enforcement.module.js';
import { JudgmentModule } from '../judgment/judgment.module.js';
import { RelationsModule } from '../relations/relations.module.js';
import { ReviewsModule } from '../reviews/reviews.module.js';
import { AuthzenController, paths } from './authzen/authzen.controller.js';
import { AuthzenService } from './authzen/authzen.service.js';
import { HooksController } from './hooks/hooks.controller.js';
import { HooksService } from './hooks/hooks.service.js';
import { LocalHooksController } from './hooks/local-hooks.controller.js';

/** AuthZEN requires an echo of `x-request-id`, and plain-text error bodies. */
const formatAuthzenReply: onSendHookHandler = (request, reply, payload, done) => {
  const id = request.headers['x-request-id'];
  if (id !== undefined) reply.header('x-request-id', id);
  if (reply.statusCode < 400 || typeof payload !== 'string') return done(null, payload);
  reply.type('text/plain; charset=utf-8');
  done(null, (JSON.parse(payload) as ProblemDocument).detail);
};

/** Other protocols over enforcement: agent clients' hooks, and AuthZEN. */
@Module({
  imports: [AuthModule, EnforcementModule, JudgmentModule, RelationsModule, ReviewsModule],
  controllers: [HooksController, LocalHooksController, AuthzenController],
  providers: [HooksService, AuthzenService],
})
export class AdaptersModule {
  // A Nest filter would miss what fails before the controller, such as a body that is not JSON.
  constructor({ httpAdapter }: HttpAdapterHost) {
    httpAdapter.getInstance<FastifyInstance>().addHook('onRoute', (route) => {
      if (!Object.values(paths).includes(route.url)) return;
      route.onSend = [formatAuthzenReply, route.onSend ?? []].flat();
    });
  }
}
