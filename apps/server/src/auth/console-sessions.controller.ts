import { Body, Controller, Delete, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import * as api from '#contract';
import { ConsoleSessionsService } from './console-sessions.service.js';
import { Route } from './route.js';

@Controller('v1/console')
export class ConsoleSessionsController {
  constructor(private readonly sessions: ConsoleSessionsService) {}

  @Post('links')
  @Route('Make a link that signs in to the console as this key', api.consoleLink, {
    access: ['reviewer'],
    status: 201,
  })
  createLink(@Req() { headers }: FastifyRequest): Promise<api.ConsoleLink> {
    return this.sessions.createLink(headers);
  }

  @Post('sessions')
  @Route("Spend a link's token on a session", api.consoleSession, { access: 'public', status: 201 })
  signIn(
    @Body({ schema: api.consoleSessionRequest }) { token }: api.ConsoleSessionRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<api.ConsoleSession> {
    return this.sessions.signIn(token, reply);
  }

  @Delete('sessions')
  @Route('End the session that is sent', api.signedOut, { access: 'public' })
  signOut(@Res({ passthrough: true }) reply: FastifyReply): Promise<api.SignedOut> {
    return this.sessions.signOut(reply);
  }
}
