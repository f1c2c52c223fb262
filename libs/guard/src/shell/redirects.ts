import type { Redirection } from 'unbash';
import { describeConnection } from '../effects/hosts.js';
import { type ClassifiedPath, classifyPath } from '../paths/access.js';
import { recordAccess } from '../record-access.js';
import { define, type Rule, uploads } from '../rule.js';
import { UNKNOWN } from '../text.js';
import { findStreamedText } from '../workspace/contents.js';
import type { Expander } from './expand.js';

const emptiesFile = define.unknown('path.empty', 'It empties a file.');

/** A command's redirections: its stdin and its output files. */
export class Redirects {
  stdin: string | undefined;
  private readonly outputs: { target: ClassifiedPath; appends: boolean; isStdout: boolean }[] = [];

  constructor(
    private readonly expander: Expander,
    redirections: readonly Redirection[],
  ) {
    const { analysis, scope } = expander;
    for (const redirection of redirections) {
      if (redirection.type === 'HereDoc') {
        const { parts, text } = redirection.body;
        this.stdin = parts ? expander.expandParts(parts, 'quoted') : text;
        continue;
      }
      const { operator, descriptor } = redirection;
      const text = redirection.target ? expander.expandWord(redirection.target) : UNKNOWN;
      if (operator === '<<<') this.stdin = text;
      if (operator === '<<<' || (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(text))) continue;
      if (/^\/dev\/(?:tcp|udp)\//.test(text)) {
        const host = text.split('/')[3]!;
        const rule = analysis.settings.isTrustedHost(host) ? undefined : uploads;
        for (const effect of describeConnection('send', host)) analysis.addEffect(effect, rule);
        if (rule) this.addFinding(rule);
        continue;
      }
      const target = classifyPath(analysis, scope, text);
      if (operator.startsWith('<')) {
        this.addFinding(recordAccess(analysis, target, 'read'));
        this.stdin = findStreamedText(analysis, target.path) ?? UNKNOWN;
      }
      if (operator.includes('>')) {
        const isStdout =
          !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === 1);
        this.outputs.push({ target, appends: operator.endsWith('>>'), isStdout });
      }
    }
  }

  /** Checks the writes of `stdout` to the output files. Returns the output left for a pipe. */
  checkWrites(stdout: string): string {
    const { analysis } = this.expander;
    for (const { target, appends, isStdout } of this.outputs) {
      const added = isStdout ? stdout : UNKNOWN;
      this.addFinding(
        recordAccess(analysis, target, 'write', { added, isWhole: !appends, isAppend: appends }),
      );
      if (added === '' && !appends && target.zone === 'workspace') this.addFinding(emptiesFile);
    }
    return this.outputs.some(({ isStdout }) => isStdout) ? '' : stdout;
  }

  private addFinding(rule: Rule): void {
    this.expander.analysis.addFinding(rule, this.expander.matchedText);
  }
}
