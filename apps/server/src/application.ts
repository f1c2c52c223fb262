import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { limits } from '#contract';
import { AppModule } from './app.module.js';
import { serveConsolePages } from './console-pages.js';
import { registerDirectDecide } from './direct-decide.js';
import { serveApiDocs } from './platform/http/api-docs.js';
import { registerJsonParser } from './platform/http/json-body.js';
import { ProblemFilter } from './platform/http/problem.filter.js';
import { queryGuard } from './platform/http/query.guard.js';
import { schemaPipe } from './platform/http/schema.pipe.js';
import type { Runtime } from './platform/runtime.js';

export async function createApplication(runtime: Runtime): Promise<NestFastifyApplication> {
  const problemFilter = new ProblemFilter(runtime.log);
  const adapter = new FastifyAdapter({
    bodyLimit: limits.bodyBytes,
    requestTimeout: 60_000,
    // Lets an oversized id reach schema validation, whose error names the limit.
    routerOptions: { maxParamLength: 16_384 },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) =>
      problemFilter.sendProblem(error, reply),
  });
  const options = { logger: false, abortOnError: false, bodyParser: false } as const;
  const module = AppModule.forRoot(runtime);
  const app = await NestFactory.create<NestFastifyApplication>(module, adapter, options);
  app.useGlobalFilters(problemFilter).useGlobalGuards(queryGuard).useGlobalPipes(schemaPipe);

  const fastify = adapter.getInstance();
  registerJsonParser(fastify);
  registerDirectDecide(app, problemFilter);
  void fastify.register(serveConsolePages);
  serveApiDocs(app);
  return app;
}
