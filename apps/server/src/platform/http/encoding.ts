import type { IncomingHttpHeaders } from 'node:http';
import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { PayloadTooLargeException } from '@nestjs/common';
import { limits } from '#contract';
import { HttpError } from './http-error.js';

const maxOutputLength = limits.bodyBytes;

function decompressGzip(body: Buffer): Buffer {
  try {
    return gunzipSync(body, { maxOutputLength });
  } catch (error) {
    if (error instanceof RangeError) throw new PayloadTooLargeException();
    throw new HttpError(400, 'The body is not valid gzip.');
  }
}

function decompressZstd(body: Buffer): Buffer {
  try {
    return zstdDecompressSync(body, { maxOutputLength, rejectGarbageAfterEnd: true });
  } catch {
    throw new HttpError(400, 'The body is not valid zstd, or unpacks to over the limit of 8 MiB.');
  }
}

/** `limits.bodyBytes` also applies to the decompressed body. */
export function decodeBody(body: Buffer, headers: IncomingHttpHeaders): Buffer {
  if (headers['content-type']?.startsWith('multipart/')) {
    throw new HttpError(
      415,
      'Send JSON. Images are not taken, as secrets in them cannot be removed.',
    );
  }
  const encoding = headers['content-encoding']?.toLowerCase() || 'identity';
  if (encoding === 'identity' || body.length === 0) return body;
  if (encoding === 'gzip') return decompressGzip(body);
  if (encoding === 'zstd') return decompressZstd(body);
  throw new HttpError(415, 'Content-Encoding: expected gzip, zstd or none.');
}
