import { setImmediate } from 'node:timers/promises';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { parseJson } from '#common/json';
import { limits } from '#contract';
import { decodeBody } from './encoding.js';
import { HttpError } from './http-error.js';

const [quote, backslash, openArray, closeArray, openObject, closeObject] = Buffer.from('"\\[]{}');

const smallBodyBytes = 16_384;

/** Parses every body as JSON, so that `curl -d` needs no Content-Type. */
export function registerJsonParser(fastify: FastifyInstance): void {
  // Batching the requests of one event loop turn saves about 20% of CPU per decision on Node 26.
  let nextTurn: Promise<unknown> | undefined;
  const parseBody = async ({ headers }: FastifyRequest, body: Buffer): Promise<unknown> => {
    // Large bodies are not batched, or a burst would fill memory before the first is rejected.
    if (body.length <= smallBodyBytes && !headers['content-encoding'])
      await (nextTurn ??= setImmediate().then(() => (nextTurn = undefined)));
    return parseJsonBody(decodeBody(body, headers));
  };
  fastify.removeAllContentTypeParsers();
  // Fastify resolves an exact content type faster than the wildcard.
  for (const type of ['application/json', '*'])
    fastify.addContentTypeParser(type, { parseAs: 'buffer' }, parseBody);
}

function parseJsonBody(body: Buffer): unknown {
  if (body.length === 0) return undefined;
  const text = body.toString();
  if (hasManyBrackets(text) && isTooDeep(body)) {
    throw new HttpError(
      400,
      `The body's JSON is nested over the limit of ${limits.jsonDepth} levels.`,
    );
  }
  try {
    return parseJson(text);
  } catch (error) {
    // The parser's message may quote a secret from the body, so only the position is reported.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new HttpError(400, `The body is not valid JSON${position}.`);
  }
}

function hasManyBrackets(text: string): boolean {
  let count = 0;
  for (const bracket of '[{') {
    let index = -1;
    while ((index = text.indexOf(bracket, index + 1)) !== -1)
      if (++count > limits.jsonDepth) return true;
  }
  return false;
}

/** Scans the bytes, so that a deeply nested body is rejected before it is parsed. */
function isTooDeep(body: Buffer): boolean {
  let depth = 0;
  for (let index = 0; index < body.length; index += 1) {
    const byte = body[index];
    if (byte === quote) index = findStringEnd(body, index);
    else if (byte === closeArray || byte === closeObject) depth -= 1;
    else if ((byte === openArray || byte === openObject) && ++depth > limits.jsonDepth) return true;
  }
  return false;
}

function findStringEnd(body: Buffer, start: number): number {
  let index = start + 1;
  while (index < body.length && body[index] !== quote) index += body[index] === backslash ? 2 : 1;
  return index;
}
