import { createParamDecorator } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Injects a signal that aborts when the response closes, as on a client disconnect. */
export const DisconnectSignal = createParamDecorator((_data, context): AbortSignal => {
  const controller = new AbortController();
  const { raw } = context.switchToHttp().getResponse<FastifyReply>();
  raw.once('close', () => controller.abort());
  return controller.signal;
});
