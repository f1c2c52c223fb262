import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { version } from '#config/installation';
import { createPageHeadersHook } from './page-headers.js';

const setHeaders = createPageHeadersHook({
  'style-src': "'self' 'unsafe-inline'",
  'img-src': "'self' data:",
});

/** Swagger UI at `/docs`, and the OpenAPI document under it. */
export function serveApiDocs(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onRoute', (route) => {
    if (route.url.startsWith('/docs')) route.onRequest = setHeaders;
  });
  const api = new DocumentBuilder().setTitle('Standing').setVersion(version).addBearerAuth();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, api.build()), {
    customSiteTitle: 'Standing API',
    jsonDocumentUrl: 'docs/openapi.json',
    raw: ['json'],
    // By default Swagger UI sends the document's URL to a public validator.
    swaggerOptions: { validatorUrl: null },
  });
}
