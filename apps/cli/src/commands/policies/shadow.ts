import type { ShadowReply } from '#contract';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatShadowTargets } from './format.js';

interface Options extends OutputOptions {
  agent?: string;
  scope?: string;
  all?: boolean;
}

export const listShadows = withService(async ({ policies }, options: OutputOptions) =>
  printResult(options, await policies.shadows(), formatShadowTargets),
);

export const enableShadow = withService(async ({ policies }, options: Options) => {
  const { agent: agent_id, scope } = options;
  if ((agent_id ?? scope) === undefined) {
    throw new Error("Give --agent, --scope or both. --scope '*' covers everything.");
  }
  const reply = await policies.setShadow({ on: true, agent_id, scope });
  printResult(options, reply, ({ targets }) => formatShadowTargets(targets));
});

export const disableShadow = withService(async ({ policies }, options: Options) => {
  const { agent: agent_id, scope, all = false } = options;
  if (all === ((agent_id ?? scope) !== undefined)) {
    throw new Error(
      'Give either --all, or the --agent and --scope that "standing shadow list" shows.',
    );
  }
  const reply: ShadowReply = { changed: false, targets: [] };
  for (const target of all ? await policies.shadows() : [{ agent_id, scope }]) {
    const { changed, targets } = await policies.setShadow({ ...target, on: false });
    Object.assign(reply, { changed: reply.changed || changed, targets });
  }
  // Exit 1: a broader target may still match these calls, so they may not be enforced.
  const isUnmatched = !reply.changed && reply.targets.length > 0;
  if (isUnmatched) process.exitCode = 1;
  const warning = isUnmatched ? 'No target is exactly that one, so nothing changed. ' : '';
  printResult(options, reply, ({ targets }) => warning + formatShadowTargets(targets));
});
