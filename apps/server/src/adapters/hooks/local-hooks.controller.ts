import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { Body, Controller, Param, Post, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import type { HookClient, Payload } from '#integrations/hooks';
import { formatHookOutput, hookAdapters, isJsonObject, toText } from '#integrations/hooks';
import { Route } from '../../auth/route.js';
import { HttpError } from '../../platform/http/http-error.js';
import { isUnixSocketRequest } from '../../platform/http/unix-socket.js';
import { HooksService } from './hooks.service.js';

const isHookClient = (name: string): name is HookClient => Object.hasOwn(hookAdapters, name);

const hasAbsoluteDirectory = ({ cwd, workspace_roots: roots }: Payload): boolean =>
  [cwd, Array.isArray(roots) && roots[0]].some((path) => isAbsolute(toText(path) ?? ''));

/** Node decodes header bytes as Latin-1. */
const getUserHome = ({ headers }: FastifyRequest): string =>
  Buffer.from(String(headers['x-standing-user-home']), 'latin1').toString();

/** Serves plugin/hooks/standing-hook.sh, which runs the Node hook after any error status. */
@ApiExcludeController()
@Controller('v1/hooks/local')
export class LocalHooksController {
  constructor(private readonly hooks: HooksService) {}

  // The socket's mode authenticates the caller: its owner can read every key in the home.
  @Post([':client', ':client/:event'])
  @Route("Answer a client's command hook, on the Unix socket", z.string(), { access: 'public' })
  async handleLocalHook(
    @Req() request: FastifyRequest,
    @Param('client') client: string,
    @Param('event') eventName: string | undefined,
    @Body() payload: unknown,
  ): Promise<string> {
    if (!isUnixSocketRequest(request))
      throw new HttpError(403, "This route is served only on the home's Unix socket.");
    if (!isHookClient(client)) throw new HttpError(404, 'client: no such hook client.');
    // Otherwise the scope would be resolved against this process's cwd or HOME, not the client's.
    if (!isJsonObject(payload) || !hasAbsoluteDirectory(payload))
      throw new HttpError(400, 'cwd: expected an absolute path.');
    if (getUserHome(request) !== homedir())
      throw new HttpError(409, "x-standing-user-home: differs from the service's HOME.");
    const reply = await this.hooks.handleLocalHook(client, payload, eventName);
    const { stdout, stderr } = formatHookOutput(client, reply);
    return `${stdout}\n${stderr}`;
  }
}
