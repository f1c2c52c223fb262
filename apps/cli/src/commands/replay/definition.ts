import type { Command } from 'commander';
import { collectValues, createJsonOption, createLazyAction } from '../options.js';

export function defineReplay(program: Command): void {
  program
    .command('replay')
    .description(
      'show what Standing would have done in past sessions or scenarios, with no service',
    )
    .argument(
      '[paths...]',
      'Claude Code or Codex transcripts, YAML or CSV scenarios, or folders of either; the shipped scenarios by default',
    )
    .option(
      '--policy <file>',
      'play transcripts under this policy; for scenarios, add a column (may be repeated)',
      collectValues,
    )
    .option('--yes', "send transcripts' calls to Jev without asking")
    .option('--no-jev', 'play transcripts with the guard alone, even if there is a key')
    .option('--report <file.html>', 'also write the results as one HTML page')
    .addOption(createJsonOption())
    .action(createLazyAction(() => import('./handlers.js'), 'runReplay'));
}
