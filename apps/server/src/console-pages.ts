import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { resolvePackagePath } from '#config/installation';
import { createPageHeadersHook } from './platform/http/page-headers.js';

const consoleDirectory = resolvePackagePath('dist', 'console');

const viewPattern =
  /^(|dashboard|agents|decisions|reviews|sources|replay|policy|ledger|traces|settings)$/;

/** A separate Fastify plugin, so that its `onRequest` hook does not run for API routes. */
export async function serveConsolePages(pages: FastifyInstance): Promise<void> {
  pages.addHook('onRequest', createPageHeadersHook());
  // Asset names contain a content hash, so they are immutable. index.html is always revalidated.
  await pages.register(fastifyStatic, {
    root: `${consoleDirectory}/assets`,
    prefix: '/assets/',
    index: false,
    preCompressed: true,
    maxAge: '1y',
    immutable: true,
  });
  pages.get<{ Params: { '*': string } }>('/*', ({ params, headers }, reply) => {
    const [first = ''] = params['*'].split('/');
    const isView = viewPattern.test(first);
    if (!isView && (first === 'v1' || !headers.accept?.includes('text/html')))
      return reply.callNotFound();
    return reply
      .status(isView ? 200 : 404)
      .header('cache-control', 'no-cache')
      .sendFile('index.html', consoleDirectory, { cacheControl: false, lastModified: false });
  });
}
