import { describeDiscard } from '../../effects/git.js';
import type { Invocation } from '../../program.js';
import type { Rule } from '../../rule.js';
import { deletesLosslessly, isLosslessDiscard } from '../../workspace/lossless.js';
import { losesWork } from './rules.js';

/** Returns `rule`, unless it is a discard that inspection shows to lose nothing. */
export function relaxDiscard(cmd: Invocation, rule: Rule): Rule {
  const isElsewhere = cmd.frame.scope.isRemote || cmd.parent?.hasOption('--git-dir --work-tree -c');
  if (rule !== losesWork || isElsewhere) return rule;
  const effects = describeDiscard(cmd);
  return isLosslessDiscard(cmd.analysis, cmd.name, cmd, effects)
    ? cmd.addEffects(effects, deletesLosslessly)
    : rule;
}
