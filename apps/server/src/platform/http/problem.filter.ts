import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Logger } from 'pino';
import { BatchQueueFullError } from '#common/batch-loader';
import type { ProblemDocument } from '#contract';
import { IdempotencyConflictError } from '#engine';
import { AgentQueueFullError, LedgerUnavailableError } from '#ledger';
import { describeWriteFailure, isOutage } from '../database/outage.js';
import { createThrottledWarning, type Warn } from '../log.js';
import { HttpError } from './http-error.js';

const databaseBusyMessage = 'Too many calls are waiting for the database. Try again.';

/** Renders every error as an RFC 9457 problem document. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  private readonly warn: Warn;

  constructor(private readonly log: Logger) {
    this.warn = createThrottledWarning(log, 'answering 503');
  }

  catch(error: unknown, host: ArgumentsHost): void {
    this.sendProblem(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  sendProblem(error: unknown, reply: FastifyReply): void {
    const [status, detail] = this.describeError(error);
    const title = STATUS_CODES[status] ?? 'Error';
    const problem: ProblemDocument = { type: 'about:blank', title, status, detail };
    if (status === 401) reply.header('www-authenticate', 'Bearer');
    // Closing the connection immediately would reset a client that is still sending.
    if (status === 413) reply.removeHeader('connection');
    if (status === 429 || status === 503) reply.header('retry-after', '1');
    reply.status(status).type('application/problem+json').send(JSON.stringify(problem));
  }

  private describeError(error: unknown): [status: number, detail: string] {
    if (error instanceof HttpError) return [error.status, error.message];
    if (error instanceof IdempotencyConflictError) return [409, error.message];
    if (error instanceof AgentQueueFullError) return [429, `${error.message} Try again.`];
    if (error instanceof BatchQueueFullError) return [503, databaseBusyMessage];
    if (error instanceof LedgerUnavailableError || isOutage(error)) {
      const isLedger = error instanceof LedgerUnavailableError;
      const cause = (isLedger && error.cause) || error;
      this.warn(cause);
      const message = isLedger ? error.message : 'The database is unavailable.';
      return [503, describeWriteFailure(cause) ?? `${message} Try again.`];
    }
    const { statusCode, message } = error as { statusCode?: number; message: string };
    const status = (error instanceof HttpException ? error.getStatus() : statusCode) ?? 500;
    if (status === 413) return [status, 'The body is over the limit of 8 MiB.'];
    if (status < 500) return [status, message];
    this.log.error({ err: error }, 'request failed');
    return [500, "Standing failed on this request. The service's log has the cause."];
  }
}
