/**
 * Escapes two sequences that would prevent a judgment. The SDK parses `<image:HEX>` as an
 * attachment, so a space is inserted. Laya rejects a lone surrogate, so its escape is doubled.
 */
export const escapeForJev = (json: string): string =>
  json.includes('<image:') || json.includes('\\ud')
    ? json
        .replace(/<(?=image:[0-9a-f]{32}>)/g, '< ')
        .replace(/\\(?:\\|ud[89a-f])/g, (escape) => (escape === '\\\\' ? escape : `\\${escape}`))
    : json;
