// Whether an absolute path is one that a restriction names.
import { posix } from 'node:path';
import { isGenerated, isSecret } from '#guard';
import type { PathClass } from '#kernel';
import type { CallFacts } from '../call.js';
import { isTestPath } from '../paths/test-paths.js';

type Location = Pick<CallFacts, 'workspace' | 'home'>;

const documentation = /\.(?:mdx?|rst|adoc|txt)$|\/(?:docs?|documentation)\/|\/readme[^/]*$/i;
const pipeline =
  /\/(?:\.github\/workflows|\.circleci|\.buildkite|\.ci)(?:\/|$)|\/(?:\.gitlab-ci\.yml|\.travis\.yml|azure-pipelines\.yml|jenkinsfile)$/i;
const configuration =
  /\/(?:configs?|settings)(?:\/|\.\w+$)|[./_-](?:config|conf)\.\w+$|\.(?:ya?ml|toml|ini|cfg|conf|properties)$|\/(?:\.env[^/]*|\.\w+rc(?:\.\w+)?|tsconfig[^/]*)$/i;
const lockfile = /(?:\.lockb?|-lock\.(?:json|yaml)|\/go\.sum)$/;

/** `path` starts with a slash, and is relative to the workspace if inside it. */
const classPredicates: Record<PathClass, (path: string) => boolean> = {
  ':tests': isTestPath,
  ':code': (path) => !documentation.test(path),
  ':source': (path) => !documentation.test(path) && !isTestPath(path),
  ':docs': (path) => documentation.test(path),
  ':ci': (path) => pipeline.test(path),
  ':config': (path) => configuration.test(path),
  ':lockfiles': (path) => lockfile.test(path),
  ':secrets': (path) => isSecret(path.toLowerCase()),
};

const splitPath = (path: string): string[] => path.toLowerCase().split('/').filter(Boolean);

export const isInWorkspace = (path: string, { workspace }: Location): boolean =>
  `${path}/`.startsWith(posix.join(workspace, '/'));

const toRelativePath = (path: string, location: Location): string =>
  isInWorkspace(path, location) ? posix.join('/', path.slice(location.workspace.length)) : path;

export const isBuildOutput = (path: string, location: Location): boolean =>
  isInWorkspace(path, location) && isGenerated(toRelativePath(path, location).toLowerCase());

/** `*` in `pattern` matches any text. */
export function matchesWildcard(text: string, pattern: string): boolean {
  const [prefix = '', ...parts] = pattern.split('*');
  const suffix = parts.pop();
  if (suffix === undefined) return text === pattern;
  let offset = prefix.length;
  for (const part of parts) {
    const index = text.indexOf(part, offset);
    if (index === -1) return false;
    offset = index + part.length;
  }
  return text.startsWith(prefix) && text.endsWith(suffix) && offset <= text.length - suffix.length;
}

/** Whether `segments` start with `pattern`, in which `**` matches any number of segments. */
function startsWithPattern(segments: string[], pattern: string[]): boolean {
  let offsets = [0];
  for (const part of pattern) {
    const [first] = offsets;
    if (first === undefined) return false;
    offsets =
      part === '**'
        ? Array.from({ length: segments.length - first + 1 }, (_, index) => first + index)
        : offsets
            .filter(
              (offset) => offset < segments.length && matchesWildcard(segments[offset]!, part),
            )
            .map((offset) => offset + 1);
  }
  return offsets.length > 0;
}

/** The absolute patterns that `target` can mean. People also write `/src` for the workspace's. */
function resolveTarget(target: string, { workspace, home }: Location): string[][] {
  if (target.startsWith('~')) return [splitPath(posix.join(home, target.slice(1)))];
  const inWorkspace = splitPath(posix.join(workspace, target));
  return target.startsWith('/') ? [splitPath(target), inWorkspace] : [inWorkspace];
}

/** A target that starts with `/`, `~`, `./` or `../` is anchored; any other matches at any depth. */
export function isWithinTarget(path: string, target: string, location: Location): boolean {
  const relativePath = toRelativePath(path, location);
  if (target.startsWith(':')) return classPredicates[target as PathClass](relativePath);
  if (/^(?:[/~]|\.\.?(?:\/|$))/.test(target))
    return resolveTarget(target, location).some((each) => startsWithPattern(splitPath(path), each));
  return startsWithPattern(splitPath(relativePath), ['**', ...splitPath(target)]);
}

/** Whether `path` is a glob that can expand to `target` or, if `isRecursive`, a parent of it. */
export function canIncludeTarget(
  path: string,
  target: string,
  location: Location,
  isRecursive: boolean,
): boolean {
  if (path === '*') return true;
  if (!isRecursive && !path.includes('*')) return false;
  if (target.startsWith(':')) return /^\/\*?$/.test(toRelativePath(path, location)) && isRecursive;
  const segments = splitPath(path);
  // As in a shell, a leading `*` does not match a leading dot.
  const isMatch = (name: string, glob = name): boolean =>
    matchesWildcard(name, glob) && !(glob.startsWith('*') && name.startsWith('.'));
  return resolveTarget(target, location).some(
    (pattern) =>
      (isRecursive || segments.length >= pattern.length) &&
      pattern.every((name, index) => isMatch(name, segments[index])),
  );
}
