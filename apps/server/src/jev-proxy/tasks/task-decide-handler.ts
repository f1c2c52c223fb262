import type { IncomingHttpHeaders } from 'node:http';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { decideRequest, type TaskDecision, taskRequest } from '#contract';
import type { Caller } from '../../auth/caller.js';
import type { DecideHandler } from '../../enforcement/decide-handler-registry.js';
import { DecideHandlerRegistry } from '../../enforcement/decide-handler-registry.js';
import { HttpError } from '../../platform/http/http-error.js';
import { validateRequest } from '../../platform/http/schema.pipe.js';
import { parseScopedCaller } from '../scoped-caller.js';
import { TaskDecisionsService } from './task-decisions.service.js';

const taskFields = Object.keys(taskRequest.shape).filter((name) => !(name in decideRequest.shape));
const callFields = Object.keys(decideRequest.shape).filter((name) => !(name in taskRequest.shape));

/** Handles Fuse's `/v1/decide` body, recognized by the fields that a tool call does not have. */
@Injectable()
export class TaskDecideHandler implements DecideHandler, OnModuleInit {
  constructor(
    private readonly registry: DecideHandlerRegistry,
    private readonly decisions: TaskDecisionsService,
  ) {}

  onModuleInit(): void {
    this.registry.handler = this;
  }

  canHandle(body: object): boolean {
    const hasText = 'input' in body && typeof body.input === 'string';
    return (
      taskFields.some((name) => name in body) ||
      (hasText && !callFields.some((name) => name in body))
    );
  }

  decide(caller: Caller, body: object, headers: IncomingHttpHeaders): Promise<TaskDecision> {
    const listPresent = (fields: string[]): string =>
      fields.filter((name) => name in body).join(', ');
    if (listPresent(callFields)) {
      throw new HttpError(
        400,
        `The body mixes a tool call's fields (${listPresent(callFields)}) with a task's (${listPresent(taskFields)}). Send one or the other.`,
      );
    }
    const client = parseScopedCaller(caller, headers);
    return this.decisions.decideTask(client, validateRequest(taskRequest, body));
  }
}
