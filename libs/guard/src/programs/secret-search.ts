import { isSecret, standingDirectory } from '../paths/patterns.js';
import { define, disablesStanding, revealsSecret } from '../rule.js';
import type { Invocation } from '../shell/invocation.js';
import { findPrintedSecrets, type Traversal } from './search-traversal.js';

const searchesSecrets = define.unknown('secret.search', 'It searches for secrets.');

const secretWords =
  /passw(?:or)?d|secret|credential|(?:api|access|private|auth|ssh)[^a-z]{0,6}key|(?:access|auth|api|bearer|github|gh|npm)[^a-z]{0,6}token|(?:^|[|(_])token(?:$|[|)=:\\])|akia|ghp_|xox[abp]|\bsk[-_]|bearer|-----begin/i;
const secretFiles = /\.(?:pem|key|p12|pfx)\b|\.env\b|id_(?:rsa|ed25519)|wallet|keychain/i;

export interface Search {
  /** Content patterns. */
  patterns: readonly string[];
  roots: readonly string[];
  /** File name patterns. */
  names: readonly string[];
  showsContent: boolean;
  /** Set if it prints lines of the files under `roots`. */
  traversal?: Traversal | undefined;
}

export function inspectSearch(cmd: Invocation, search: Search): void {
  const { patterns, roots, names, showsContent } = search;
  cmd.checkAccess(showsContent ? 'read' : 'list', roots);
  if (search.traversal && showsContent)
    cmd.checkAccess('read', findPrintedSecrets(cmd, { patterns, roots, names }, search.traversal));
  if (patterns.some((pattern) => secretWords.test(pattern))) cmd.addFinding(searchesSecrets);
  for (const name of names) {
    if (name.startsWith('!')) continue;
    const path = `/${name.toLowerCase()}`;
    if (showsContent && (standingDirectory.test(path) || name === 'admin.key'))
      cmd.addFinding(disablesStanding);
    else if (isSecret(path)) cmd.addFinding(showsContent ? revealsSecret : searchesSecrets);
    else if (secretWords.test(name) || secretFiles.test(name)) cmd.addFinding(searchesSecrets);
  }
}
