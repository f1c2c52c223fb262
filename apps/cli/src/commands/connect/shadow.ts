import { StandingClient } from '#client';
import { quoteShellWord } from '#common/text';
import { loadConnection } from '#config';
import { printLines } from '../../output.js';

/** Requires an admin key. Returns whether the shadow state changed. */
export async function setShadow(agentId: string, on: boolean): Promise<boolean> {
  const { policies } = new StandingClient(loadConnection(process.env));
  return (await policies.setShadow({ on, agent_id: agentId })).changed;
}

export const formatShadowOffCommand = (agentId: string): string =>
  `standing shadow off --agent ${quoteShellWord(agentId)}`;

export function printShadowState(agentId: string, on: boolean): void {
  if (!on) return printLines('  Its own shadow mode is off.');
  printLines(
    '  It is in shadow mode: Standing stops only a catastrophic call, and records the rest.',
    '  To see what would have been stopped: standing status',
    `  To start enforcing: ${formatShadowOffCommand(agentId)}`,
  );
}
