import { findSecretKind } from './names.js';
import { findSecrets, type TextSource } from './text.js';
import { findTokenIssuer } from './tokens.js';

export interface FoundSecret {
  value: string;
  /** The variable, field, flag or header that it is assigned to. */
  name?: string;
  /** Set if its format identifies it. */
  issuer?: string;
  /** False if it only looks random and is near a keyword, as a commit id may be. */
  isLabelled: boolean;
}

const labelLengthMax = 96;
const assignedName =
  /(?<![\w.-])([\w.-]+)[\\"'\]]{0,3}(?: {0,8}[:=]>? {0,8}| )[\\"']{0,2}(?:(?:bearer|basic|token) )?$/i;
const credentialPrefix = /(?::\/\/[^\s/:]*:|\bBearer | -u ["']?[^\s:]*:)$/;

/** The unencoded values that redaction would remove from `text`. */
export function listSecrets(text: string, source: TextSource): FoundSecret[] {
  const secrets = new Map<string, FoundSecret>();
  for (const { start, end } of findSecrets(text, source)) {
    const value = text.slice(start, end);
    if (secrets.get(value)?.isLabelled) continue;
    const before = text.slice(Math.max(0, start - labelLengthMax), start);
    const name = assignedName.exec(before)?.[1];
    const issuer = findTokenIssuer(value) ?? findKeyIssuer(before);
    const isLabelled = Boolean(
      issuer ?? findSecretKind(name ?? '') ?? credentialPrefix.test(before),
    );
    secrets.set(value, { value, name, issuer, isLabelled });
  }
  return [...secrets.values()];
}

const findKeyIssuer = (before: string): string | undefined =>
  /PRIVATE KEY(?: BLOCK)?-----[\s\\rn]*$/.test(before) ? 'privateKey' : undefined;
