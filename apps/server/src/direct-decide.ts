import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { type AuthenticatedRequest, KeyGuard } from './auth/key.guard.js';
import { EnforcementController } from './enforcement/enforcement.controller.js';
import { HttpError } from './platform/http/http-error.js';
import type { ProblemFilter } from './platform/http/problem.filter.js';
import { rejectUnknownParameters } from './platform/http/query.guard.js';

/**
 * Serves `/v1/decide` with the same guards, controller and filter, but without Nest's pipeline.
 * This saves about 15% of CPU per decision on Node 26. A new global guard must also be called here.
 */
export function registerDirectDecide(app: NestFastifyApplication, filter: ProblemFilter): void {
  const keys = app.get(KeyGuard);
  const controller = app.get(EnforcementController);
  // eslint-disable-next-line @typescript-eslint/unbound-method -- only its metadata is read
  const handler = controller.decideCall;
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onRoute', (route) => {
    if (route.url !== '/v1/decide') return;
    route.handler = async (request, reply) => {
      const authenticated = request as AuthenticatedRequest;
      try {
        if (!(await keys.authorizeRequest(authenticated, handler)))
          throw new HttpError(403, 'This route is closed.');
        rejectUnknownParameters(request, []);
        return await controller.decideCall(authenticated.caller, request.body, request.headers);
      } catch (error) {
        filter.sendProblem(error, reply);
        return reply;
      }
    };
  });
}
