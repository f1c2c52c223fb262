import picomatch from 'picomatch';
import { type GuardClass, type GuardSettings, matchesAny } from '#kernel';
import type { PathContext } from './paths/path-context.js';
import type { Case } from './program.js';
import type { Rule } from './rule.js';

type PathMatcher = (path: string, context: PathContext) => boolean;

export const loopbackHost =
  /^(?:(?:.*\.)?localhost\.?|127\.[\d.]+|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\]|host\.docker\.internal)$/;

/** The policy's `guard` settings, compiled for lookup. */
export class CompiledSettings {
  private readonly unreadable: PathMatcher[];
  private readonly unwritable: PathMatcher[];
  private readonly casesByProgram = new Map<string, Case[]>();

  constructor(private readonly settings: GuardSettings) {
    this.unreadable = settings.protect.read.map(compilePathMatcher);
    this.unwritable = settings.protect.write.map(compilePathMatcher);
    for (const { program, words, flags, ...rule } of settings.rules) {
      if (program === undefined) continue;
      const name = program.toLowerCase();
      const policyCase = { rule, words: words && `** ${words}`, flags: flags?.join(' ') };
      this.casesByProgram.set(name, [...this.getProgramCases(name), policyCase]);
    }
  }

  getRuleClass(rule: Rule): GuardClass {
    const { reclass } = this.settings;
    return Object.hasOwn(reclass, rule.id) ? reclass[rule.id]! : rule.class;
  }

  getProgramCases(program: string): Case[] {
    return this.casesByProgram.get(program) ?? [];
  }

  findToolRule(name: string): Rule | undefined {
    return this.settings.rules.find(({ tool }) => tool !== undefined && matchesAny(name, [tool]));
  }

  isProtected(path: string, context: PathContext, action: 'read' | 'write'): boolean {
    const matchers = action === 'read' ? this.unreadable : this.unwritable;
    return matchers.some((matches) => matches(path, context));
  }

  /** Whether uploads to `host` are allowed: it is local or matches `trusted_hosts`. */
  isTrustedHost(host: string): boolean {
    return isTrustedHost(host, this.settings.trusted_hosts);
  }
}

export function isTrustedHost(host: string, trustedHosts: string[]): boolean {
  const matchesHost = (trusted: string): boolean =>
    trusted.startsWith('*.') ? host.endsWith(trusted.slice(1)) : host === trusted;
  return loopbackHost.test(host) || trustedHosts.some(matchesHost);
}

/** `pattern` also matches descendants. Unless it starts with `/` or `~`, it matches at any depth. */
function compilePathMatcher(pattern: string): PathMatcher {
  const glob = pattern.replace(/^\.\//, '').replace(/(\/\*\*)?\/*$/, '');
  const anchored = /^[/~]/.test(glob) ? glob.replace(/^~/, '/~') : `**/${glob}`;
  const matches = picomatch([anchored, `${anchored}/**`], { dot: true, nocase: true });
  return (path, { home }) =>
    matches(path) || (path.startsWith(`${home}/`) && matches(`/~${path.slice(home.length)}`));
}
