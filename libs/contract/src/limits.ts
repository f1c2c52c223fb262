// Separate from the schemas, so that the hook and `standing guard` do not load zod.
export const limits = {
  bodyBytes: 8 * 1024 * 1024,
  jsonDepth: 64,
  idCharacters: 200,
  commandBytes: 1024 * 1024,
  noteCharacters: 10_000,
  evidencePerCall: 100,
  pageItems: 1_000,
} as const;
