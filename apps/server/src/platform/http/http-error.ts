/** An expected HTTP error. Its message becomes the `detail` of the problem document. */
export class HttpError extends Error {
  constructor(
    readonly status: 400 | 401 | 403 | 404 | 409 | 415 | 422 | 429 | 502 | 503 | 504 | 508,
    detail: string,
  ) {
    super(detail);
  }
}
