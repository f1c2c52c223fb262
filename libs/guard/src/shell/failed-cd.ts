// After a `cd` that fails, the next command runs in the previous directory.
import type { AndOr, PipelineNode } from 'unbash';
import { define } from '../rule.js';
import type { Walker, WalkState } from './control-flow.js';

const uncheckedCd = define.dangerous(
  'shell.unchecked-cd',
  'If `cd` fails, this runs in the previous directory. Write `cd DIRECTORY && ...` or `cd DIRECTORY || exit`.',
);

/** Bounds the number of extra analyses of one statement. */
const fallbackCountMax = 4;

/** Whether `node` starts with `cd`, so that its success implies the new directory. */
export const startsWithCd = (node: { pos: number }, { source }: WalkState): boolean =>
  /^(?:cd|pushd)\s/.test(source.slice(node.pos, node.pos + 6));

/** Visits `node`, and reports `uncheckedCd` if it is high-risk only in one of `fallbackCwds`. */
export function visitWithFallbacks(
  walker: Walker,
  node: PipelineNode | AndOr,
  state: WalkState,
): string {
  const { scope } = state;
  const { fallbackCwds } = scope;
  if (fallbackCwds.length === 0) return walker.visitNode(node, state);
  const { analysis } = walker;
  scope.fallbackCwds = [];
  const probes = fallbackCwds.map((cwd) => {
    const branch = scope.forkScope();
    branch.cwd = cwd;
    const isHighRisk = analysis.probeHighRisk(() =>
      walker.visitNode(node, { ...state, scope: branch }),
    );
    return { startCwd: cwd, endCwd: branch.cwd, isHighRisk };
  });
  const { highRiskCount } = analysis;
  const output = walker.visitNode(node, state);
  if (analysis.highRiskCount === highRiskCount && probes.some(({ isHighRisk }) => isHighRisk))
    analysis.addFinding(uncheckedCd, state.source.slice(node.pos, node.end));
  // A return to the starting directory, as with `cd ..`, ends the uncertainty.
  const remainingCwds = probes
    .filter(({ startCwd, endCwd }) => startCwd !== scope.cwd && endCwd !== scope.cwd)
    .map(({ endCwd }) => endCwd);
  const cwds = new Set([...remainingCwds, ...scope.fallbackCwds]);
  scope.fallbackCwds = [...cwds].slice(0, fallbackCountMax);
  return output;
}
