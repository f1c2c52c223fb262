import { escapeInvisible } from '#common/text';
import type { PrunedTurn } from '#contract';
import { inferGoal, pruneInBatches } from '#jev-proxy/advice';
import { withService } from '../../service-client.js';
import { readConversation } from './conversation-file.js';
import { type AdviceOptions, askExitCode, resolveScope } from './handlers.js';

type PruneOptions = AdviceOptions & { goal?: string };

export const pruneConversation = withService(
  async ({ advice }, file: string, options: PruneOptions) => {
    const turns = await readConversation(file);
    const goal = options.goal ?? inferGoal(turns);
    if (goal === '')
      throw new Error("Give --goal: no turn of the user's says what the work is for.");
    const scope = resolveScope(options);
    const result = await pruneInBatches((batch) => advice.prune(batch, scope), { turns, goal });
    // JSON.stringify does not escape C1 control characters, which a terminal would interpret.
    const json = JSON.stringify(options.json ? result : result.turns, null, 2).replace(
      /[\u007f-\u009f]/g,
      (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
    );
    console.log(json);
    const countTurns = (kind: PrunedTurn['action' | 'reason']): number =>
      result.pruned_turns.filter(({ action, reason }) => action === kind || reason === kind).length;
    const { saved, before } = result.tokens;
    console.error(
      `Kept ${countTurns('keep')} turns, truncated ${countTurns('truncate')} and dropped ${countTurns('drop')}. Saved about ${saved} of ${before} tokens (characters ÷ 3.8).`,
    );
    if (result.failure === null) return;
    const count = countTurns('not_judged');
    console.error(escapeInvisible(`Kept ${count} without a judgment (${result.failure}).`));
    process.exitCode = askExitCode;
  },
);
