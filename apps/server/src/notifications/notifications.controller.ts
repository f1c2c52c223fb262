import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { DisconnectSignal } from '../platform/http/disconnect-signal.js';
import { NotificationsService } from './notifications.service.js';

@Controller('v1/notices')
export class NotificationsController {
  constructor(private readonly notifications: NotificationsService) {}

  @Get()
  @Route('Follow suspensions and reviews', api.noticePage, { access: ['reviewer'] })
  async listNotifications(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.noticesQuery }) query: api.NoticesQuery,
    @DisconnectSignal() signal: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<api.NoticePage> {
    const page = await this.notifications.listNotifications(caller, query, signal);
    // A keep-alive connection would delay shutdown.
    if (this.notifications.isStopping) reply.header('connection', 'close');
    return page;
  }
}
